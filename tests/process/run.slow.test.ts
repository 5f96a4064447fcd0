import { existsSync, mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { command } from "../support/actions";
import { ADMIN_TOKEN } from "../support/api-client";
import { PAYLOADS } from "../support/hook-payloads";
import { startService } from "../support/loopback-service";
import { PROJECT_ROOT, runRemit } from "../support/remit-process";
import { read, startSandboxed, write } from "../support/sandboxed";

const WAIT = { timeout: 20_000 };

async function setUp() {
  const remit = await startSandboxed();
  const home = remit.scratch.at("home");
  mkdirSync(home);
  /** The agent is a shell script outside the workspace. */
  function start(body, { task = "Fix the failing unit tests", flags = [], env = {} } = {}) {
    const agent = write(remit.scratch.at("programs", "agent"), `#!/bin/bash\n${body}`, 0o755);
    const settings = { HOME: home, REMIT_URL: remit.url, REMIT_KEY: remit.agent.secret, ...env };
    return runRemit(["run", "--task", task, ...flags, "--", agent], settings, { cwd: remit.workspace });
  }
  const intents = async () => (await remit.admin.ok.get("/intents")).items;
  return { ...remit, home, start, intents };
}

test("an agent works in the sandbox, reaches its provider, and its hooks join the run's intent", async () => {
  const { start, intents, admin, agent, home, at, scratch, workspace, url } = await setUp();
  const provider = await startService((response) => response.end("model "));
  write(`${home}/.config/remit/person.json`, ADMIN_TOKEN);
  write(`${home}/.claude/settings.json`, "{}");
  write(`${home}/.claude.json`, "own");
  write(scratch.at("sibling", "note"), "private");
  const claude = PAYLOADS["claude-code"];
  const place = { session: "its-own", cwd: workspace };
  const hook = ([event, payload]) =>
    `node ${PROJECT_ROOT}/bin/remit.cjs hook claude-code ${event} <<'END'\n${JSON.stringify(payload)}\nEND`;
  const call = (path, body = {}) =>
    `curl -s -o /dev/null -w '%{http_code} ' -H "authorization: Bearer $REMIT_KEY" -d '${JSON.stringify(body)}' ${path}`;
  const body = [
    `curl -s ${provider.url}; echo "$MODEL_KEY [$UNASKED]"`,
    `cat ~/.config/remit/* ${scratch.at("sibling", "note")} | sed "s|{[^}]*$REMIT_KEY.}||"; env | grep -e ${agent.secret}`,
    "echo log > ~/.claude/history; echo x > ~/.claude/settings.json; cat ~/.claude.json; echo x > ~/.claude.json",
    `${call("$REMIT_URL/api/v1/intents")}; ${call(`${url}/healthz`)}`,
    `${call("$REMIT_URL/api/v1/intents/$REMIT_INTENT/actions", command("true", { execute: true }))}; echo`,
    hook(claude.prompt(place, "Also, don't touch migrations/")),
    hook(claude.call(place, "Bash", { command: "rm migrations/a.sql" })),
    hook(claude.end(place)),
    hook(claude.call(place, "Bash", { command: "ls" }, "call-2")),
    "echo fixed > fixed.txt",
  ].join("\n");
  const flags = ["--client", "claude-code", "--host", provider.url, "--env", "MODEL_KEY"];
  const { status, stdout } = await start(body, { flags, env: { MODEL_KEY: "key", UNASKED: "x" } }).exited;

  expect(stdout).toMatch(/^model key \[\]\nown403 000 403 \n/);
  expect(stdout).toContain("migrations");
  expect([status, read(at("fixed.txt"))]).toEqual([0, "fixed\n"]);
  expect(
    [".claude/history", ".claude/settings.json", ".claude.json"].map((name) => read(`${home}/${name}`)),
  ).toEqual(["log\n", "{}", "own"]);
  const [intent, ...others] = await intents();
  expect([intent.status, intent.revision, others]).toEqual(["completed", 2, []]);
  expect((await admin.ok.get(`/intents/${intent.id}/actions`)).items).toMatchObject([
    { decision: "allow" },
    { decision: "deny" },
    { decision: "allow", result: { ok: true, exitCode: 0 } },
  ]);
});

test("a risky task waits for approval, the exit status is passed on, and the changes can be rolled back", async () => {
  const { start, intents, admin, at } = await setUp();
  const run = start("touch started; exit 7", { task: "Fix the tests and push the branch" });
  await expect.poll(() => run.printed.stderr, WAIT).toContain("Waiting for a person");
  expect(existsSync(at("started"))).toBe(false);
  await admin.ok.post(`/intents/${(await intents())[0].id}/approve`);
  expect((await run.exited).status).toBe(7);
  expect(await intents()).toMatchObject([{ status: "rejected", endReason: "failed" }]);

  const report = await admin.ok.post(`/intents/${(await intents())[0].id}/rollback`);
  expect([report.restored, existsSync(at("started"))]).toEqual([["started"], false]);
});

test("Ctrl-C goes to the agent, and a halt ends it", async () => {
  const { start, intents, admin } = await setUp();
  const run = start("trap 'echo interrupted' INT; echo ready; while :; do sleep 1; done");
  await run.waitFor(/ready/);
  void run.stop("SIGINT");
  await run.waitFor(/interrupted/);
  await admin.ok.post(`/intents/${(await intents())[0].id}/halt`);
  expect(await run.exited).toMatchObject({ status: 1, stderr: expect.stringMatching(/was ended.*halted/) });
});

test("bad usage is refused before any intent is opened", async () => {
  const { start, intents } = await setUp();
  for (const [options, message] of [
    [{ env: { REMIT_KEY: ADMIN_TOKEN } }, "a person's token"],
    [{ flags: ["--env", "REMIT_KEY"] }, "cannot be passed on"],
    [{ flags: ["--host", "a b"] }, "--host must be"],
  ]) {
    expect(await start("", options).exited).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  }
  expect(await intents()).toEqual([]);
});
