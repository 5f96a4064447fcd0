import type { Db } from "../../platform/database/client";

/** The first `seq` at or after `time`, or one past the last. Time never goes backwards in the log, so it bisects. */
export async function firstSeqSince(db: Db, time: Date): Promise<number> {
  const last = await db.event.findFirst({ orderBy: { seq: "desc" }, select: { seq: true } });
  let [low, high] = [1, Number(last?.seq ?? 0) + 1];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const event = await db.event.findFirst({
      where: { seq: { gte: middle } },
      orderBy: { seq: "asc" },
      select: { time: true },
    });
    if (event && event.time < time.toISOString()) low = middle + 1;
    else high = middle;
  }
  return low;
}
