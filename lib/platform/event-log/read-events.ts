import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Db, EventRow } from "../database/client";
import type { StoredEvent } from "./envelope";

/** Small, because SQLite reads block decisions while they last. */
const PAGE_SIZE = 250;

export function toStoredEvent(row: EventRow): StoredEvent {
  return { ...row, seq: Number(row.seq) };
}

/** Every stored event up to `lastSeq`, in order, a page at a time. */
export async function* readEvents(db: Db, lastSeq: number): AsyncGenerator<StoredEvent> {
  for (let after: bigint | undefined; ;) {
    const rows: EventRow[] = await db.event.findMany({
      where: { seq: { gt: after, lte: lastSeq } },
      orderBy: { seq: "asc" },
      take: PAGE_SIZE,
    });
    yield* rows.map(toStoredEvent);
    if (rows.length < PAGE_SIZE) return;
    after = rows.at(-1)?.seq;
    await yieldToOthers();
  }
}
