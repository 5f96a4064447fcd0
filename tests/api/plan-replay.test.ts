import { expect, test } from "vitest";
import { fileAction } from "../support/actions";
import { startPlanning, writing } from "../support/plans";

test("a run with a plan names its steps, and shows a step's own undoing in its files and rollbacks", async () => {
  const { admin, run } = await startPlanning();
  const failing = writing("bad", { needs: ["good"], check: fileAction("read", "missing.txt") });
  const { id: planId, intentId } = await run([writing("good"), failing]);
  const { items } = await admin.ok.get(`/runs/${intentId}/steps`);
  const notesOf = (type) => items.filter(({ events }) => events[0].type === type);

  expect(items.flatMap(({ planStepId }) => planStepId ?? [])).toEqual(["good", "good", "bad", "bad"]);
  expect(notesOf("step.moved").map(({ events }) => events[0].facts.to)).toEqual([
    "done",
    "undoing",
    "failed",
  ]);
  expect(notesOf("step.recorded")).toHaveLength(1);

  const [undoing] = notesOf("step.recorded");
  const stateAt = ({ key }) => admin.ok.get(`/runs/${intentId}/steps/${key}/state`);
  expect((await stateAt(items[items.indexOf(undoing) - 1])).files).toMatchObject([
    { path: "bad.txt" },
    { path: "good.txt" },
  ]);
  expect(await stateAt(undoing)).toMatchObject({ files: [{ path: "good.txt" }], putBack: ["bad.txt"] });

  const { items: rollbacks } = await admin.ok.get(`/intents/${intentId}/rollbacks`);
  expect(rollbacks).toMatchObject([{ step: { planId, stepId: "bad" }, restored: ["bad.txt"] }]);
  const preview = () => admin.ok.post(`/intents/${intentId}/rollback`, { preview: true });
  expect(await preview()).toMatchObject({ restored: ["good.txt"], conflicts: [] });
  await admin.ok.post(`/rollbacks/${rollbacks[0].id}/undo`);
  expect((await preview()).restored.sort()).toEqual(["bad.txt", "good.txt"]);
});

test("its exports hold its steps' actions, and `remit check` is given no use of a power", async () => {
  const { url, admin, withRoles, settled } = await startPlanning();
  const { architect, verifier, intent } = await withRoles();
  const { planId } = await architect.answer({ plan: { steps: [writing("notes")] } });
  await verifier.answer({ passed: true });
  await settled({ id: planId });
  async function exported(format) {
    const headers = { authorization: `Bearer ${admin.secret}` };
    return (await fetch(`${url}/api/v1/runs/${intent.id}/export?format=${format}`, { headers })).text();
  }

  expect(JSON.parse(await exported("check")).actions).toMatchObject([
    { type: "file_write", parameters: { path: "notes.txt" }, result: { ok: true } },
    { type: "file_read" },
  ]);
  expect(await exported("jsonl")).toContain('"name":"certify the work"');
  expect(JSON.parse(await exported("otlp")).resourceSpans).not.toHaveLength(0);
});
