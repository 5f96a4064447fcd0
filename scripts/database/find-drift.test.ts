import { expect, test } from "vitest";
import { findDrift } from "./find-drift";
import { readSchema } from "./schema";

test.each(["postgresql", "sqlite"])("%s: a column without a migration is drift", async (dialect) => {
  const changed = readSchema().replace("model User {", "model User {\n  nickname String?");
  expect(await findDrift(dialect, changed)).toMatch(/ALTER TABLE "User" ADD COLUMN\s+"nickname" TEXT;\s*$/);
});
