import { expect, test } from "vitest";
import { DESIGN } from "../support/a2a";
import { fileAction } from "../support/actions";
import { startPlanning } from "../support/plans";

test("only the agent that began a run can report its end", async () => {
  const remit = await startPlanning();
  const { architect, engineer, verifier } = await remit.withRoles();
  const designed = await architect.answer(DESIGN);
  const { id } = await engineer.next();
  const run = await engineer.ok.post(`/handoffs/${id}/runs`, { action: fileAction("read", "a.txt") });
  const report = { actionId: run.id, ok: true, mounts: [] };
  expect((await architect.post(`/handoffs/${designed.id}/runs/result`, report)).status).toBe(403);
  expect((await verifier.post(`/actions/${run.id}/result`, { ok: true })).status).toBe(403);
  expect(await engineer.ok.post(`/handoffs/${id}/runs/result`, report)).toMatchObject({ state: "finished" });
});
