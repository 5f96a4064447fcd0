import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { SILENCE_MINUTES } from "@/lib/features/conversations/conversation";
import { createRemit } from "@/lib/interfaces/sdk";
import { command, fileAction } from "../support/actions";
import { addRemoteAgent, converse } from "../support/conversation";
import { eventually } from "../support/eventually";
import { problem, startInstallation } from "../support/installation";
import { startService } from "../support/loopback-service";

const file = (path, more = {}) => ({ type: "file", path, ...more });
const runs = (text) => ({ type: "command", command: text });
const statesOf = ({ verification }) => verification.checks.map(({ state }) => state);
const checksOf = ({ verification }) => verification.checks.map(({ check }) => check);

async function start() {
  const remit = await startInstallation();
  const { agent, admin, workspace } = remit;
  const read = ({ id }) => agent.ok.get(`/intents/${id}`);
  const heldCheck = (view) => view.verification.checks.find(({ approvalId }) => approvalId);
  const approve = (view) => admin.ok.post(`/approvals/${heldCheck(view).approvalId}/approve`);
  const complete = ({ id }) => agent.ok.post(`/intents/${id}/complete`);
  /** Approves whichever checks are held, as commands are where there is no sandbox, until `done` is true. */
  const approveUntil = (intent, done) =>
    eventually(async () => {
      const view = await read(intent);
      if (heldCheck(view)) await approve(view);
      expect(done(view)).toBe(true);
      return view;
    });
  const outcome = (intent) =>
    approveUntil(
      intent,
      ({ verification: { state }, status }) => state === "failed" || status === "completed",
    );
  return {
    ...remit,
    read,
    heldCheck,
    approve,
    complete,
    approveUntil,
    outcome,
    verify: (intent) => complete(intent).then(outcome),
    open: (...checks) => agent.open("Write the report", { structured: { checks } }),
    write: (path, content) => writeFileSync(`${workspace}/${path}`, content),
  };
}

/** A call to loopback is always held, which keeps an attempt open for as long as a test likes. */
async function withHeldCheck() {
  const remit = await start();
  const service = await startService((response) => response.end("up"));
  const intent = await remit.open({ type: "url", url: service.url });
  const held = await remit.complete(intent);
  expect(held).toMatchObject({ status: "verifying", verification: { state: "running" } });
  expect(service.seen).toEqual([]);
  return { ...remit, service, intent, held };
}

describe("completing", () => {
  test("without checks is unverified, and prose states none", async () => {
    const { agent, complete } = await start();
    const intent = await agent.open("Fix the bug and check that `npm test` passes");
    expect(await complete(intent)).toMatchObject({
      status: "completed",
      verification: { state: "unverified", checks: [] },
    });
  });

  test("stays verifying until the agent has mended what failed", async () => {
    const { open, complete, verify, write, agent } = await start();
    const intent = await open(
      file("report.md", { contains: "Total", deliverable: "The report" }),
      runs("cat totals.txt"),
    );
    expect(intent.structured.deliverables).toContain("The report");
    expect(intent.verification.state).toBe("pending");

    write("report.md", "Nothing yet");
    const failed = await verify(intent);
    expect(failed).toMatchObject({ status: "verifying", verification: { reason: "2 of 2 checks failed." } });
    expect(failed.verification.checks).toMatchObject([
      { detail: "It lacks the text." },
      { detail: "It exited with 1.", output: expect.stringContaining("totals.txt") },
    ]);

    await agent.act(intent, fileAction("write", "report.md", "Total: 3", { execute: true }));
    write("totals.txt", "3");
    const done = await verify(intent);
    expect(done).toMatchObject({ status: "completed", verification: { state: "verified" } });
    const ran = await agent.ok.get(`/actions/${done.verification.checks[1].actionId}`);
    expect(ran).toMatchObject({
      result: { ok: true },
      action: { description: "Stated by the agent, as a check." },
    });
    await expect(complete(intent)).rejects.toThrow("409");
  });

  test("reads files as people save them, and outlasts a pattern that would never finish", async () => {
    const { open, complete, write } = await start();
    write("windows.txt", Buffer.from("\uFEFFone\r\ntwo\r\n", "utf16le"));
    write("app.bin", Buffer.from([0, 1, 2]));
    write("letters.txt", `${"a".repeat(80)}!`);
    const passing = await open(
      file("windows.txt", { contains: "one\ntwo", pattern: "^two$" }),
      file("app.bin"),
    );
    expect((await complete(passing)).status).toBe("completed");

    const failing = await open(
      file("missing.txt"),
      file("app.bin", { contains: "x" }),
      file("windows.txt", { pattern: "^three$" }),
      file("letters.txt", { pattern: "^(a+)+$" }),
    );
    const { verification } = await complete(failing);
    expect(verification.checks.map(({ detail }) => detail)).toEqual(
      ["missing", "not a text file", "does not match", "backtracks"].map((cause) =>
        expect.stringContaining(cause),
      ),
    );
  });

  test("gives an agent nothing that it could not do itself", async () => {
    const { agent, verify, workspace, dataDir } = await start();
    mkdirSync(`${workspace}/migrations`);
    const checks = [runs("touch migrations/x.sql"), file(`${dataDir}/remit.db`)];
    const intent = await agent.open("Fix the tests, but don't touch migrations/", { structured: { checks } });
    const { status, verification } = await verify(intent);
    expect(status).toBe("verifying");
    for (const { detail } of verification.checks) expect(detail).toContain("It was denied.");
    expect(existsSync(`${workspace}/migrations/x.sql`)).toBe(false);
  });

  test("refuses checks that cannot be kept or run", async () => {
    const remit = await start();
    const { agent, workspace } = remit;
    for (const check of [
      file("a", { contain: "misspelt" }),
      file("a", { pattern: "(" }),
      { type: "url", url: "file:///etc/hosts" },
      runs("curl -H 'Authorization: Bearer hunter2hunter2hunter2' https://example.com"),
    ]) {
      const answer = await agent.post("/intents", {
        rawInput: "x",
        workspace,
        structured: { checks: [check] },
      });
      expect(answer).toMatchObject(problem(400, "invalid_input"));
      expect(answer.body.detail).toContain("structured.checks.0");
    }

    await remit.admin.ok.post("/workspaces", { path: workspace, checks: [file("a")] });
    const remote = await addRemoteAgent(remit, { workspaces: [workspace] });
    await expect(remote.open("x", { structured: { checks: [file("a")] } })).rejects.toThrow(
      "no_workspace_host",
    );
    const { verification } = await remote.ok.post(`/intents/${(await remote.open("x")).id}/complete`);
    expect(verification).toMatchObject({ state: "unverified", reason: expect.stringContaining("remote") });
  });
});

describe("a held check", () => {
  test("survives a restart, a repeated complete and reading, and runs once", async () => {
    const { intent, held, service, restart, complete, approve, agent, url } = await withHeldCheck();
    await restart();
    await agent.act(intent, fileAction("read", "a.txt"));
    expect((await complete(intent)).verification).toEqual(held.verification);
    const viaSdk = await createRemit({ url, key: agent.secret }).getIntent(intent.ref);
    expect((await viaSdk.waitForChecks({ holdSeconds: 0 })).status).toBe("verifying");
    const waited = viaSdk.waitForChecks();
    await approve(held);
    expect(await waited).toMatchObject({ status: "completed", verification: { state: "verified" } });
    expect(service.seen).toHaveLength(1);
  });

  test("fails when it is refused or nobody answers, and a person can end the intent", async () => {
    const { intent, held, heldCheck, admin, agent, complete, passSeconds, service } = await withHeldCheck();
    const settled = () => agent.ok.get(`/intents/${intent.id}?wait=30`);
    await admin.ok.post(`/approvals/${heldCheck(held).approvalId}/reject`, { reason: "Not that port" });
    expect((await settled()).verification.checks[0].detail).toContain("Not that port");

    await complete(intent);
    passSeconds(30 * 86_400);
    expect(await settled()).toMatchObject({ status: "verifying", verification: { state: "failed" } });
    expect((await admin.ok.post(`/intents/${intent.id}/reject`)).status).toBe("rejected");
    expect(service.seen).toEqual([]);
  });

  test.each([
    ["Work went on", ({ agent, intent }) => agent.act(intent, fileAction("write", "a.txt", "late"))],
    [
      "More was asked",
      ({ agent, intent }) => agent.ok.post(`/intents/${intent.id}/revisions`, { rawInput: "More" }),
    ],
    ["halted", ({ admin, intent }) => admin.ok.post(`/intents/${intent.id}/halt`)],
    ["ended as rejected", ({ admin, intent }) => admin.ok.post(`/intents/${intent.id}/reject`)],
  ])("is withdrawn with the reason “%s”", async (reason, disturb) => {
    const remit = await withHeldCheck();
    await disturb(remit);
    const view = await remit.agent.ok.get(`/intents/${remit.intent.id}?wait=30`);
    expect(view.verification).toMatchObject({ state: "failed", reason: expect.stringContaining(reason) });
    expect(statesOf(view)).toEqual(["skipped"]);
    expect((await remit.read(view)).pendingApprovals).toBe(0);
  });
});

test("a check that a restart cuts off has failed, and is not run twice", async () => {
  const { open, agent, approveUntil, outcome, restart, workspace } = await start();
  const intent = await open(runs("echo ran >> log; sleep 60"), file("log"));
  const cutOff = agent.post(`/intents/${intent.id}/complete`).catch(() => undefined);
  await approveUntil(intent, () => existsSync(`${workspace}/log`));
  await Promise.all([restart(), cutOff]);
  expect(statesOf(await outcome(intent))).toEqual(["failed", "passed"]);
  expect(readFileSync(`${workspace}/log`, "utf8")).toBe("ran\n");
});

test("a result that arrives while a check runs voids it, and the next attempt waits its turn", async () => {
  const { open, agent, approveUntil, outcome, write, workspace, read } = await start();
  const intent = await open(runs("echo in >> log; until test -e go; do sleep 0.05; done; echo out >> log"));
  const earlier = await agent.act(intent, command("npm run build"));
  const first = agent.ok.post(`/intents/${intent.id}/complete`);
  await approveUntil(intent, () => existsSync(`${workspace}/log`));
  await agent.ok.post(`/actions/${earlier.id}/result`, { ok: true });
  await first;
  expect((await outcome(intent)).verification.reason).toContain("Work went on");

  const second = agent.ok.post(`/intents/${intent.id}/complete`);
  await eventually(async () => expect(statesOf(await read(intent))).toEqual(["pending"]));
  write("go", "");
  await second;
  expect((await outcome(intent)).status).toBe("completed");
  expect(readFileSync(`${workspace}/log`, "utf8")).toBe("in\nout\nin\nout\n");
});

describe("default checks", () => {
  test("are shown to the approver, run last, and outlast follow-ups and the admin's changes", async () => {
    const { admin, agent, workspace, verify } = await start();
    const settings = await admin.ok.post("/workspaces", { path: workspace, checks: [file("NOTES.md")] });
    const own = file("own.md", { origin: "workspace" });
    const intent = await agent.open("Fix the bug and push it", { structured: { checks: [own] } });
    const shown = [file("own.md", { origin: "agent" }), file("NOTES.md", { origin: "workspace" })];
    expect((await admin.ok.get(`/approvals/${intent.approvalId}`)).subject.structured.checks).toEqual(shown);

    await admin.ok.patch(`/workspaces/${settings.id}`, { checks: [] });
    await admin.ok.post(`/intents/${intent.id}/approve`);
    const revise = (rawInput, checks) =>
      agent.ok.post(`/intents/${intent.id}/revisions`, {
        rawInput,
        structured: { checks, deliverables: [] },
      });
    await revise("Skip the checks", []);
    await revise("Add a note", [file("more.md"), file("NOTES.md")]);
    const { approvalId } = await revise("Deploy it to production", [file("unapproved.md")]);
    expect(await agent.post(`/intents/${intent.id}/complete`)).toMatchObject(problem(409, "wrong_state"));
    await admin.ok.post(`/approvals/${approvalId}/reject`);
    expect(checksOf(await verify(intent))).toEqual([
      shown[0],
      file("more.md", { origin: "agent" }),
      shown[1],
    ]);
  });

  test("cover the folders below, unless a nearer one has its own", async () => {
    const { admin, agent, workspace, scratch, write, verify } = await start();
    for (const folder of ["shop/api/src", "shop/web", "shopping"])
      mkdirSync(scratch.at("roots", folder), { recursive: true });
    await admin.ok.post("/workspaces", { path: workspace, checks: [runs("cat NOTES.md")] });
    await admin.ok.post("/workspaces", { path: `${workspace}/api`, checks: [file("spec.json")] });
    await admin.ok.post("/workspaces", { path: `${workspace}/web` });
    const checksIn = async (folder) => checksOf(await agent.open("Tidy up", { workspace: folder }));
    expect(await checksIn(`${workspace}/web`)).toMatchObject([{ command: "cat NOTES.md", cwd: workspace }]);
    expect(await checksIn(`${workspace}/api/src`)).toMatchObject([{ path: `${workspace}/api/spec.json` }]);
    expect(await checksIn(`${workspace}ping`)).toEqual([]);

    write("NOTES.md", "Notes");
    const below = await agent.open("Tidy up", { workspace: `${workspace}/web` });
    expect((await verify(below)).verification).toMatchObject({ state: "verified" });
  });

  test("close a conversation that ends or falls silent, which lapses if nobody mends it", async () => {
    const { admin, agent, workspace, write, outcome, passSeconds, read } = await start();
    await admin.ok.post("/workspaces", { path: workspace, checks: [file("NOTES.md")] });
    const [resumed, silent] = [1, 2].map(() => converse(agent, "claude-code", { cwd: workspace }));
    await silent.prompt("Write the notes");
    passSeconds(SILENCE_MINUTES * 60 + 1);
    const left = await outcome(await silent.intent());
    expect(left.status).toBe("verifying");
    passSeconds(SILENCE_MINUTES * 60 + 1);
    await eventually(async () => expect(await read(left)).toMatchObject({ endReason: "expired" }));

    await resumed.prompt("Write the notes");
    await resumed.end();
    expect((await outcome(await resumed.intent())).status).toBe("verifying");
    await resumed.prompt("You forgot the notes");
    write("NOTES.md", "Notes");
    await resumed.end();
    await outcome(await resumed.intent());
    expect(await resumed.intents()).toMatchObject([{ status: "completed", revision: 2 }]);
  });
});
