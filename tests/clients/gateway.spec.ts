import { readFileSync } from "node:fs";
import path from "node:path";
import { expect } from "../../e2e/support/test";
import { PROVIDER_KEYS } from "../support/provider";
import { test } from "./support/gateway";
import { onlyFor } from "./support/test";

const allBut = (...programs) => onlyFor(({ program }) => !programs.includes(program));
const statesOf = (requests) => requests.map(({ state }) => state);

test("a client stops at its budget, says why, and does not try again", async ({
  remit,
  gateway,
  tools,
  machine,
}) => {
  const agent = await remit.addAgent({ budget: { requests: 2 } });
  const steps = ["one", "two", "three"].map((name) => tools.shell(`touch ${name}.txt`));
  const { printed } = await gateway.run(agent.secret, "Make three files.", steps);

  expect(printed).toContain("budget of 2 requests is used up");
  expect([machine.read("two.txt"), machine.read("three.txt")]).toEqual(["", undefined]);
  const { requests } = await gateway.session();
  expect(statesOf(requests)).toEqual(["answered", "answered", "blocked"]);
  expect(requests[0].usage).toMatchObject({ inputTokens: 1, outputTokens: 1 });

  expect(remit.provider.seen).toHaveLength(2);
  for (const { url, headers, bytes } of remit.provider.seen) {
    const sent = url + JSON.stringify(headers) + bytes.toString();
    expect(sent).not.toContain(agent.secret);
    expect(Object.values(PROVIDER_KEYS).filter((key) => sent.includes(key))).toHaveLength(1);
  }
});

function testLoops() {
  // Gemini CLI ends such a run itself, while it is still polling.
  test(
    "a client is stopped in a loop, but not while it polls",
    allBut("gemini"),
    async ({ remit, gateway, tools }) => {
      const agent = await remit.addAgent();
      const polling = Array(7).fill(tools.shell("echo . >> ticks.txt; wc -l ticks.txt"));
      const stuck = Array(12).fill(tools.shell("cat notes.txt"));
      const { printed } = await gateway.run(agent.secret, "Wait, then read the notes.", [
        ...polling,
        ...stuck,
      ]);

      expect(printed).toMatch(/This is a loop.*cat notes\.txt.*5 times in a row/);
      const { block, requests } = await gateway.session();
      expect(block.rule).toBe("loop.blocked");
      expect(statesOf(requests)).toEqual([...Array(polling.length + 5).fill("answered"), "blocked"]);
    },
  );

  // OpenCode does not tell its model that a command failed.
  test(
    "a client is stopped when one command keeps failing between others",
    allBut("opencode"),
    async ({ remit, gateway, tools }) => {
      const agent = await remit.addAgent();
      const steps = Array.from({ length: 10 }, (_none, turn) => [
        tools.shell("cat missing.txt"),
        tools.shell(`echo ${turn}`),
      ]);
      const { printed } = await gateway.run(agent.secret, "Read the missing file.", steps.flat());

      expect(printed).toMatch(/This is a loop.*cat missing\.txt.*failed 8 times/);
      expect(statesOf((await gateway.session()).requests)).toEqual([
        ...Array(15).fill("answered"),
        "blocked",
      ]);
    },
  );
}

test.describe("loops", testLoops);

test.describe(
  "loops with another kind of model",
  onlyFor(({ otherModel }) => otherModel),
  () => {
    test.use({ withOtherModel: true });
    testLoops();
  },
);

test(
  "requests join the session and the intent that hooks opened, a subagent's too",
  // Their requests name no session.
  allBut("gemini", "copilot"),
  async ({ client, driver, gateway, tools, model, machine, records }) => {
    // Asking for it is what connects the hooks.
    void client;
    const saved = path.join(machine.home, ".config", "remit", `${driver.name}.json`);
    const { key } = JSON.parse(readFileSync(saved, "utf8"));
    const task = "Add a file of your own.";
    model.script(task, [tools.shell("touch by-subagent.txt")]);
    const { status } = await gateway.run(key, "Have the notes tidied.", tools.delegate(task));
    expect([status, machine.read("by-subagent.txt")]).toEqual([0, ""]);

    const intent = await records.intent();
    const { name, requests } = await gateway.session();
    expect(name).toBe(intent.sessionId);
    expect(new Set(requests.map(({ intentId }) => intentId))).toEqual(new Set([intent.id]));
    expect(requests.filter(({ subagent }) => subagent)).toHaveLength(2);
  },
);
