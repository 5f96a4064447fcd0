import { expect, test } from "vitest";
import { runRandomPlans } from "../support/plan-model";
import { startPlanning } from "../support/plans";

test("random plans, through restarts, have one owner for each thing, keep their order and do nothing twice", async () => {
  const remit = await startPlanning();
  const tally = await runRandomPlans(
    { ...remit, crash: remit.restart },
    { seed: 1, plans: 3, size: 5, crashes: 3 },
  );
  expect(tally.crashes).toBe(3);
  expect(tally.ran).toBeGreaterThan(8);
}, 180_000);
