import { LRUCache } from "lru-cache";
import type { Db } from "../../platform/database/client";

/** Counted from the log once, and then here: a column would cost every decision another page. */
const counts = new LRUCache<string, number>({ max: 20_000 });

/** Counts one more action of the intent, and gives how many it had before. */
export async function countAction(db: Db, intentId: string): Promise<number> {
  const where = { intentId, type: { startsWith: "action.decided" } };
  const earlier = counts.get(intentId) ?? (await db.event.count({ where }));
  counts.set(intentId, earlier + 1);
  return earlier;
}
