import { describe, expect, test } from "vitest";
import { addRemoteAgent, converse } from "../support/conversation";
import { startInstallation } from "../support/installation";

/** A shell command's result, as each client gives it to its hook. */
const RESULTS = {
  "claude-code": (stdout) => ({ stdout, stderr: "" }),
  codex: (text) => text,
  "gemini-cli": (text) => ({ llmContent: `Output: ${text}\nProcess Group PGID: ${Math.random()}` }),
  "copilot-cli": (textResultForLlm) => ({ resultType: "success", textResultForLlm }),
  cursor: (stdout) => ({ stdout, exitCode: 0 }),
  opencode: (output) => ({ output, metadata: { exit: 0 } }),
};

async function start(client = "claude-code", settings = {}) {
  const remit = await startInstallation();
  const talk = converse(await addRemoteAgent(remit, settings), client);
  await talk.prompt("Fix the tests");
  /** `deny`, or else `told` if the agent heard of a loop, and `ok` if it did not. */
  async function run(command, output = "1 failing", more = {}) {
    const [event, payload] = talk.call(talk.payloads.shell, { command });
    const call = [event, { ...payload, ...more }];
    const verdict = await talk.send(call);
    if (verdict.decision !== "allow") return verdict.decision;
    const answer = await talk.send(talk.payloads.result(call, RESULTS[client](output)));
    return /same result/.test(JSON.stringify(answer)) ? "told" : "ok";
  }
  async function inTurn(count, step = () => run("npm test")) {
    const outcomes = [];
    for (let turn = 0; turn < count; turn++) outcomes.push(await step(turn));
    return outcomes;
  }
  return { remit, talk, run, inTurn };
}

test.each(Object.keys(RESULTS))(
  "%s is allowed, told and then denied, and may do something else",
  async (client) => {
    const { talk, run, inTurn } = await start(client);
    expect(await inTurn(6)).toEqual(["ok", "ok", "told", "told", "told", "deny"]);
    const { reasons } = await talk.run("npm test");
    expect(reasons).toMatchObject([
      { rule: "loop.blocked", message: expect.stringMatching(/npm test.*5 times/) },
    ]);
    expect([await run("cat package.json"), await run("npm test")]).toEqual(["ok", "ok"]);
  },
);

describe("there is no loop", () => {
  test("in polling, or in one command over many files", async () => {
    const { run, inTurn } = await start();
    expect(await inTurn(7, (turn) => run("cat build.log", `${turn} of 9`))).toEqual(Array(7).fill("ok"));
    expect(await inTurn(7, (turn) => run(`touch ${turn}.ts`, ""))).toEqual(Array(7).fill("ok"));
  });

  test("when subagents each make the call once", async () => {
    const { run, inTurn } = await start();
    expect(await inTurn(7, (turn) => run("ls", "src", { agent_id: `agent-${turn}` }))).toEqual(
      Array(7).fill("ok"),
    );
  });

  test("once the user has spoken again", async () => {
    const { talk, inTurn } = await start();
    await inTurn(5);
    await talk.prompt("Run them once more");
    expect(await inTurn(2)).toEqual(["ok", "ok"]);
  });
});

test("the world model says when a loop is blocked, and its start is on the record once", async () => {
  const { remit, inTurn } = await start();
  await remit.publish("loops: { block_after_repetitions: 0, block_after_failures: 0 }");
  expect((await inTurn(9)).slice(2)).toEqual(Array(7).fill("told"));
  expect((await remit.admin.ok.get("/audit/events?type=action.looped")).items).toHaveLength(1);
});
