import { test } from "vitest";
import { checkRollbackAgainstModel } from "../support/rollback-model";

test("after a rollback the tree equals the model's, in a thousand runs", { timeout: 900_000 }, () =>
  checkRollbackAgainstModel({ numRuns: 1000, seed: 5 }),
);
