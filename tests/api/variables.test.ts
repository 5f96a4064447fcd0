import fc from "fast-check";
import { expect, test } from "vitest";
import { redoVariables, undoVariables, variablesSetSince } from "@/lib/features/variables/undo-variables";
import { VARIABLE_LIMITS } from "@/lib/features/variables/variables";
import { createRemit } from "@/lib/interfaces/sdk";
import { problem, startInstallation } from "../support/installation";

test("the agent reads values exactly, people read them redacted, and other agents not at all", async () => {
  const { agent, admin, addAgent, sql, restart } = await startInstallation();
  const path = `/intents/${(await agent.open("Migrate the orders")).id}/variables`;
  const odd = '{"__proto__":[null,"\\u0000\\ud800"],"password":"hunter2hunter2"}';
  await agent.ok.post(path, `{"name":"state","value":${odd}}`);
  await agent.ok.post(path, { name: "api_key", value: 12345678 });
  await agent.ok.post(path, { name: "cursor", value: null });
  await restart();

  const { items } = await agent.ok.get(path);
  expect(items.map(({ value }) => JSON.stringify(value))).toEqual(["12345678", "null", odd]);
  const shown = (await admin.ok.get(path)).items;
  expect(shown.map(({ redacted }) => redacted)).toEqual([true, undefined, true]);
  const stored = [sql(`SELECT * FROM "Variable"`), sql(`SELECT "content" FROM "Event"`)];
  expect(JSON.stringify([shown, stored])).not.toMatch(/hunter2|12345678/);
  expect(await (await addAgent({ name: "other" })).get(path)).toMatchObject(problem(404, "not_found"));
});

test("what cannot be saved is refused, and changes nothing", async () => {
  const { agent, admin } = await startInstallation();
  const { id } = await agent.open("Migrate the orders");
  const path = `/intents/${id}/variables`;
  for (const body of [{ value: 1 }, { name: "a b", value: 1 }])
    expect(await agent.post(path, body)).toMatchObject(problem(400, "invalid_input"));
  const value = "x".repeat(VARIABLE_LIMITS.variableBytes);
  expect(await agent.post(path, { name: "a", value })).toMatchObject(problem(413, "too_large"));
  expect(await agent.post(`${path}/remove`, { name: "a" })).toMatchObject(problem(404, "not_found"));

  const saves = Array.from({ length: VARIABLE_LIMITS.variablesPerIntent + 1 }, (_, n) =>
    agent.post(path, { name: `v${n}`, value: n }),
  );
  expect((await Promise.all(saves)).filter(({ status }) => status !== 200)).toMatchObject([{ status: 409 }]);
  const { items } = await agent.ok.get(path);
  const { name } = items[0];
  await admin.ok.post(`/intents/${id}/halt`);
  expect(await agent.post(path, { name, value: -1 })).toMatchObject(problem(409, "wrong_state"));
  await admin.ok.post(`/intents/${id}/resume`);
  await agent.ok.post(`/intents/${id}/complete`);
  expect(await agent.post(`${path}/remove`, { name })).toMatchObject(problem(409, "wrong_state"));
  expect((await agent.ok.get(path)).items).toEqual(items);
});

test("through the SDK, any settings are undone to any point, and redone", async () => {
  const { url, agent, workspace, services, eventCount } = await startInstallation();
  const remit = createRemit({ url, key: agent.secret });
  const { db, writer } = services();
  const settings = fc.array(fc.tuple(fc.constantFrom("a", "b", "c"), fc.option(fc.nat())), { maxLength: 5 });

  const property = fc.asyncProperty(settings, settings, async (earlier, later) => {
    const intent = await remit.openIntent({ rawInput: "Count the orders", workspace });
    const model = {};
    async function apply(steps) {
      for (const [name, value] of steps) {
        if (value === null && name in model) {
          await intent.removeVariable(name);
          delete model[name];
        } else {
          await intent.saveVariable(name, (model[name] = value));
        }
      }
      return { ...model };
    }
    const before = await apply(earlier);
    const rollback = { intentId: intent.id, sinceSeq: eventCount(), rollbackId: crypto.randomUUID() };
    const after = await apply(later);
    const names = [...new Set(later.map(([name]) => name))].sort();

    expect(await variablesSetSince(db, intent.id, rollback.sinceSeq)).toEqual(names);
    expect(await writer.commit((tx) => undoVariables(tx, rollback))).toEqual(names);
    expect(await intent.variables()).toEqual(before);
    expect(await variablesSetSince(db, intent.id, rollback.sinceSeq)).toEqual([]);
    expect(await writer.commit((tx) => redoVariables(tx, rollback))).toEqual(names);
    expect(await intent.variables()).toEqual(after);
  });
  await fc.assert(property, { seed: 5, numRuns: 12 });
});
