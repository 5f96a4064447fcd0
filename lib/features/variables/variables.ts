import { Prisma, type Db } from "../../platform/database/client";
import { queryIds } from "../../platform/database/raw-sql";

export const VARIABLE_LIMITS = {
  /** That one intent has at a time. */
  variablesPerIntent: 100,
  /** Of one value, as JSON. */
  variableBytes: 64 * 1024,
  /** How often an intent's variables may be saved or removed. Every setting is kept, for rollback. */
  variableSettings: 10_000,
} as const;

/** The id of each variable's latest setting that no rollback has undone, unless that setting removed it. */
export function settingsInForce(db: Db, intentId: string): Promise<string[]> {
  return queryIds(
    db,
    Prisma.sql`
    SELECT "id" FROM "Variable" WHERE "intentId" = ${intentId} AND "sealed" IS NOT NULL AND "seq" IN (
      SELECT MAX("seq") FROM "Variable" WHERE "intentId" = ${intentId} AND "undoneBy" IS NULL GROUP BY "name")`,
  );
}
