import { z } from "zod";
import type { ActionRow, Db } from "../../platform/database/client";
import type { VerdictEvent } from "../audit/event-types";
import { readVerdictEvents } from "../decisions/verdict";
import { readJson } from "../use-case/stored-json";

const PAGE_SIZE = 500;
const proposalSchema = z.object({ actionId: z.string() });

export interface PastAction {
  row: ActionRow;
  verdict: VerdictEvent;
}

/** The intent's actions that went ahead, by the verdict at `sinceSeq` or a later one. Oldest first, a page at a time. */
export async function* pastActions(db: Db, intentId: string, sinceSeq: number): AsyncGenerator<PastAction> {
  for (let after = sinceSeq - 1; ;) {
    const events = await db.event.findMany({
      // An action has one of these that allows it: the first, or the one that ends its wait.
      where: {
        intentId,
        seq: { gt: after },
        type: { startsWith: "action." },
        payload: { contains: '"decision":"allow"' },
      },
      orderBy: { seq: "asc" },
      select: { seq: true, payload: true },
      take: PAGE_SIZE,
    });
    if (events.length === 0) return;
    after = Number(events.at(-1)?.seq);
    const ids = events.map(({ payload }) => readJson(proposalSchema, payload).actionId);
    const rows = await db.action.findMany({
      where: { id: { in: ids }, state: { in: ["allowed", "started", "finished"] } },
      orderBy: { verdictSeq: "asc" },
    });
    const verdictOf = await readVerdictEvents(db, rows);
    for (const row of rows) yield { row, verdict: verdictOf(row) };
  }
}
