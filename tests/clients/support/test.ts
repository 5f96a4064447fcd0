import { writeFileSync } from "node:fs";
import { test as base, expect } from "../../../e2e/support/test";
import { DRIVERS } from "../drivers";
import { assertIsolated } from "./isolation";
import { setUpMachine } from "./machine";
import { startScriptedModel } from "./scripted-model";

export async function succeeded(remit) {
  const { status, stdout, stderr } = await remit.exited;
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

/** Keeps a test or a group from the clients that it does not apply to. */
export const onlyFor = (applies) => ({
  tag: Object.keys(DRIVERS)
    .filter((name) => !applies(DRIVERS[name]))
    .map((name) => `@not-${name}`),
});

export const test = base.extend({
  withOtherModel: [false, { option: true }],

  driver({ withOtherModel }, provide, { project }) {
    assertIsolated();
    const driver = { name: project.name, ...DRIVERS[project.name] };
    const { args = [], env = {}, tools = {} } = withOtherModel ? driver.otherModel : {};
    return provide({
      ...driver,
      args: (prompt) => [...driver.args(prompt), ...args],
      env: (modelUrl) => ({ ...driver.env(modelUrl), ...env }),
      tools: { ...driver.tools, ...tools },
    });
  },

  tools: ({ driver }, provide) => provide(driver.tools),

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async model({}, provide) {
    const model = await startScriptedModel();
    await provide(model);
    model.stop();
  },

  engineer: async ({ remit }, provide) => provide(await remit.addPerson("engineer")),

  async machine({ driver, model }, provide, testInfo) {
    const machine = setUpMachine(driver, model.url);
    await provide(machine);
    if (testInfo.status !== testInfo.expectedStatus) {
      const told = JSON.stringify(model.requests.at(-1)?.turns, null, 2);
      writeFileSync(
        testInfo.outputPath("transcript.txt"),
        `${machine.transcript()}\nThe model read: ${told}`,
      );
    }
    await machine.remove();
  },

  /** The client, once the engineer has connected it with their token. */
  async client({ driver, machine, model, remit, engineer }, provide) {
    const asEngineer = { REMIT_URL: remit.url, REMIT_KEY: engineer.secret };
    await succeeded(machine.remit(["connect", driver.name], asEngineer));
    await driver.trustHooks?.(machine);
    await provide(conversationsOf(driver, machine, model));
  },

  /** What the server has recorded, as the engineer sees it. */
  async records({ engineer }, provide) {
    const list = async (address) => (await engineer.ok.get(address)).items;
    await provide({
      approvals: () => list("/approvals"),
      /** The only intent, with its actions in the order in which they were proposed. */
      async intent() {
        const intents = await list("/intents");
        expect(intents).toHaveLength(1);
        const [{ id }] = intents;
        const listed = (await list(`/intents/${id}/actions`)).reverse();
        const actions = await Promise.all(listed.map((action) => engineer.ok.get(`/actions/${action.id}`)));
        return { ...(await engineer.ok.get(`/intents/${id}`)), actions };
      },
      /** Waits for a call to be held, and gives its approval. */
      async held() {
        const pending = () => list("/approvals?status=pending");
        await expect.poll(pending).toMatchObject([{ kind: "action" }]);
        return (await pending())[0];
      },
    });
  },
});

export function conversationsOf(driver, machine, model, env = {}) {
  /** `told` fills with what the model reads after each step. `finished` gives it once the client has ended well. */
  function start(prompt, steps, args = driver.args) {
    const told = model.script(prompt, steps);
    const { exited, kill } = machine.start(args(prompt), { env });
    async function finished() {
      expect(await exited, "the client's exit status").toBe(0);
      expect(told.length, "steps that the model heard back from").toBeGreaterThanOrEqual(steps.length);
      return told;
    }
    return { told, exited, kill, finished };
  }
  return { start, run: (prompt, steps) => start(prompt, steps).finished() };
}
