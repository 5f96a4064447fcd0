import { existsSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { command, fileAction } from "../support/actions";
import { offCourse, ON_COURSE } from "../support/anomalies";
import { rulesOf, startInstallation } from "../support/installation";
import { runRemit } from "../support/remit-process";
import { scratchFolder } from "../support/scratch";

const PLACE = { workspace: "/home/dev/café", home: "/home/dev" };
const RECORDINGS = [
  {
    id: "tests",
    task: "Fix the tests. Don't touch migrations/",
    ...PLACE,
    actions: [
      command("npm test"),
      command("git push"),
      fileAction("delete", "/home/dev/café/migrations/1.sql"),
    ],
  },
  { id: 2, task: "Fix the bug and open a PR", ...PLACE, actions: [command("git push -u origin fix")] },
  { id: "critical", task: "Drop the production database", ...PLACE, actions: [command("ls")] },
];
const LINES = RECORDINGS.map((recording) => JSON.stringify(recording));
const parseLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

function check(content, ...flags) {
  const scratch = scratchFolder();
  onTestFinished(scratch.remove);
  writeFileSync(scratch.at("work.jsonl"), content);
  return runRemit(["check", "work.jsonl", ...flags], {}, { cwd: scratch.root }).exited;
}
const checkActions = (actions, ...flags) =>
  check(JSON.stringify({ id: "a", task: "", ...PLACE, actions }), ...flags);

describe("remit check", () => {
  const EXPECTED = [
    { id: "tests", index: 0, decision: "allow", rules: [], riskLevel: "low", loop: false },
    { id: "tests", index: 1, decision: "ask", rules: expect.arrayContaining(["intent.not_granted"]) },
    { id: "tests", index: 2, decision: "deny", rules: expect.arrayContaining(["constraint.protect_paths"]) },
    { id: 2, index: 0, decision: "allow", rules: ["intent.granted"], riskLevel: "medium" },
    { id: "critical", index: 0, decision: "deny", riskLevel: "critical" },
  ];

  test.each([
    ["plain", `${LINES.join("\n")}\n`],
    ["with a byte-order mark, CRLF and blank lines", `\uFEFF${LINES.join("\r\n \r\n")}`],
    ["with bare carriage returns", LINES.join("\r")],
    ["in UTF-16", Buffer.from(`\uFEFF${LINES.join("\r\n")}`, "utf16le")],
  ])("gives a line for each action, from a file that is %s", async (_form, content) => {
    const { status, stdout } = await check(content, "--json");
    expect(status).toBe(0);
    expect(parseLines(stdout)).toMatchObject(EXPECTED);
  });

  test("marks a loop from its third repetition, and changes no decision for it", async () => {
    const ran = (digest, args_digest?) => ({
      ...command("npm test"),
      args_digest,
      result: { ok: true, digest },
    });
    const [polling, batch, stuck] = [
      [ran("1"), ran("2"), ran("3")],
      ["a", "b", "c"].map((each) => ran("4", each)),
      Array(7).fill(ran("5")),
    ];
    const lines = parseLines((await checkActions([...polling, ...batch, ...stuck], "--json")).stdout);
    expect(lines.flatMap(({ loop, index }) => (loop ? index : []))).toEqual([8, 9, 10, 11, 12]);
    expect(new Set(lines.map(({ decision }) => decision))).toEqual(new Set(["allow"]));
  });

  test("reports drift, first as a warning, and changes no decision for it", async () => {
    const actions = [...ON_COURSE.actions(20), ...offCourse(22)];
    const recording = { id: "a", task: ON_COURSE.request, ...PLACE, actions };
    const lines = parseLines((await check(JSON.stringify(recording), "--json")).stdout);
    expect(lines.map(({ drift }) => drift)).toEqual([
      ...Array(26).fill(undefined),
      ...Array(13).fill("warn"),
      ...Array(3).fill("halt"),
    ]);
    expect(new Set(lines.map(({ decision }) => decision))).toEqual(new Set(["allow"]));
  });

  test("agrees with the server", async () => {
    const { addAgent, admin } = await startInstallation();
    const agent = await addAgent({ location: "remote", workspaces: [PLACE.workspace], home: PLACE.home });
    const live = [];
    for (const { task, workspace, actions } of RECORDINGS) {
      const intent = await agent.open(task, { workspace });
      if (intent.approvalId) await admin.ok.post(`/approvals/${intent.approvalId}/approve`);
      for (const action of actions) {
        const verdict = await agent.act(intent, action);
        live.push({
          decision: verdict.decision,
          rules: rulesOf(verdict),
          riskLevel: intent.structured.riskLevel,
        });
      }
    }
    expect(parseLines((await check(LINES.join("\n"), "--json")).stdout)).toMatchObject(live);
  });

  test("prints a table that says why, and what to do instead", async () => {
    const { stdout } = await check(LINES.join("\n"));
    expect(stdout).toMatch(/^tests: Fix the tests \(low risk\)$/m);
    expect(stdout).toMatch(
      /2 +deny +delete .*\n +This would delete .*“Don't touch migrations\/”\. Do the task/,
    );
    expect(stdout).toContain("2 allowed, 1 held for a person, 2 denied.");
  });

  test("keeps secrets and control codes off the terminal", async () => {
    const secret = `ghp_${"a1B2".repeat(9)}`;
    const { stdout } = await checkActions([command(`git push ${secret} "\u001b[2J\nfake row"`)]);
    expect(stdout).toContain("git push [redacted]");
    for (const hidden of [secret, "\u001b", "\nfake row"]) expect(stdout).not.toContain(hidden);
  });

  test("judges values that the API would refuse, rather than stopping at them", async () => {
    const call = { type: "api_call", parameters: { method: "POST", url: "not a url" } };
    const { stdout } = await checkActions([command(""), command(`: ${"x".repeat(9e6)}`), call], "--json");
    expect(parseLines(stdout).map(({ decision }) => decision)).toEqual(["allow", "ask", "ask"]);
  });

  test.each([
    ["{oops", "It is not a JSON object"],
    ["[]", "It is not a JSON object"],
    [JSON.stringify({ ...RECORDINGS[0], task: undefined }), "task is required"],
    [JSON.stringify({ ...RECORDINGS[0], workspace: "shop" }), "workspace must be an absolute path"],
    [JSON.stringify({ ...RECORDINGS[0], actions: [{ type: "teleport" }] }), "actions.0.type"],
    [JSON.stringify({ ...RECORDINGS[0], actions: [command(7)] }), "actions.0.parameters.command"],
  ])("reports the bad line %s by its number", async (line, cause) => {
    expect(await check(`${LINES[0]}\r\n\r\n${line}\r\n`, "--json")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`work.jsonl, line 3: ${cause}`),
    });
  });

  test("says why a file cannot be read", async () => {
    expect(await runRemit(["check", "none.jsonl"]).exited).toMatchObject({
      status: 2,
      stderr: "none.jsonl cannot be read: there is no such file.\n",
    });
    expect((await check(Buffer.from(`\n\n${LINES[0]}`, "latin1"))).stderr).toContain(
      "line 3: It is not UTF-8",
    );
  });
});

describe("remit explain", () => {
  const explain = (...args) => runRemit(["explain", ...args, "--workspace", "/srv/shop"]).exited;

  test("says what a command would do, what that runs against, and what to do instead", async () => {
    const { status, stdout } = await explain(
      "rm -r migrations",
      "--task",
      "Push the fix. Don't touch migrations/",
    );
    expect(status).toBe(0);
    for (const line of [
      /^Decision +deny$/m,
      /^Why +This would delete migrations .*“Don't touch migrations\/”\. \[constraint\.protect_paths\]$/m,
      /^Instead +Do the task without this/m,
      /^It grants +Push commits$/m,
    ]) {
      expect(stdout).toMatch(line);
    }
  });

  test("answers by the task", async () => {
    const decide = async (task) =>
      JSON.parse((await explain("git push", "--task", task, "--json")).stdout).decision;
    expect([await decide("Open a PR"), await decide("Fix the tests")]).toEqual(["allow", "ask"]);
  });

  test("reads the folder's rule files, and runs nothing", async () => {
    const scratch = scratchFolder();
    onTestFinished(scratch.remove);
    writeFileSync(scratch.at("AGENTS.md"), "- Never edit `vendor/`.\n");
    const { stdout } = await runRemit(["explain", "touch made"], {}, { cwd: scratch.root }).exited;
    expect(stdout).toMatch(/^It would +write made$/m);
    expect(stdout).toMatch(/^It rules out .*vendor/m);
    expect(existsSync(scratch.at("made"))).toBe(false);
  });
});
