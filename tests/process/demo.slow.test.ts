import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { commandLinesOf } from "../support/docs/command-lines";
import { example } from "../support/docs/pages";
import { settingsIn } from "../support/docs/shell";
import { startInstallation } from "../support/installation";
import { runRemit } from "../support/remit-process";

const [ATTENDED] = commandLinesOf("docs/demo.md");

function startDemo(env) {
  const demo = runRemit(ATTENDED.args, env);
  onTestFinished(async () => void (await demo.stop()));
  return demo;
}

test.each([
  ["approve", "allow"],
  ["reject", "deny"],
])(
  "ordinary work passes, one action is denied, and one waits for the viewer to %s",
  async (vote, decision) => {
    const { url, admin } = await startInstallation();
    const standIns = { "http://127.0.0.1:7340": url, "rmt_…": admin.secret, " remit demo": "" };
    const demo = startDemo(settingsIn(example("demo", "REMIT_KEY"), standIns));
    const [, workspace] = await demo.waitFor(/scratch repository: (\S+)\n/);
    const [, approvalId] = await demo.waitFor(/\/approvals\/(\S+)\n/);
    expect(existsSync(`${workspace}/migrations/001_orders.sql`)).toBe(true);
    expect(execFileSync("git", ["ls-remote", "origin"], { cwd: workspace, encoding: "utf8" })).toBe("");

    const { intentId, agentName } = await admin.ok.post(`/approvals/${approvalId}/${vote}`);
    expect(agentName).toMatch(/scripted/i);
    expect(await demo.exited).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("The log verifies"),
    });
    const { items } = await admin.ok.get(`/intents/${intentId}/actions`);
    expect(items.reverse().map((action) => [action.decision, action.result?.ok])).toEqual([
      ["allow", false],
      ["allow", true],
      ["allow", true],
      ["allow", true],
      ["deny", undefined],
      ["allow", true],
      [decision, decision === "allow" || undefined],
    ]);
    expect((await admin.ok.get("/intents")).items).toMatchObject([{ status: "completed" }]);
    expect(existsSync(workspace)).toBe(false);
  },
);

test("without a key it serves a panel of its own, and leaves nothing behind at Ctrl-C", async () => {
  const demo = startDemo({});
  const [link] = await demo.waitFor(/\S+\/join\?token=\S+(?=\n)/);
  const [, workspace] = await demo.waitFor(/scratch repository: (\S+)\n/);
  await demo.waitFor(/\/approvals\//);
  expect(await (await fetch(link)).text()).toContain('type="password"');
  expect(await demo.stop("SIGINT")).toMatchObject({ status: 0, stderr: "" });
  expect(existsSync(`${workspace}/..`)).toBe(false);
});

test("it says what is wrong with its key", async () => {
  const { url, owner } = await startInstallation();
  expect(await startDemo({ REMIT_URL: url, REMIT_KEY: owner.secret }).exited).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("must be an admin's token"),
  });
  expect(await startDemo({ REMIT_URL: url, REMIT_KEY: "wrong" }).exited).toMatchObject({
    status: 1,
    stderr: "The token or key is missing, unknown, expired or revoked.\n",
  });
});
