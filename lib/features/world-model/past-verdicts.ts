import { setImmediate as nextTurn } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { Prisma, type Db } from "../../platform/database/client";
import { queryRows } from "../../platform/database/raw-sql";
import { RemitError } from "../../platform/errors";
import { verdictEventSchema } from "../audit/event-types";
import { firstSeqSince } from "../audit/first-seq-since";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";
import { readAgentHistory } from "./agent-history";
import type { PastVerdict } from "./worker/replay-tasks";

/** Reading a page holds decisions up, so it is small. */
const PAGE_SIZE = 100;
const KEPT_CHARS = 32_000_000;

const rowsSchema = z.array(
  z.object({
    seq: z.coerce.number(),
    time: z.string(),
    intentId: z.string(),
    payload: z.string(),
    content: z.string().nullable(),
  }),
);
const factsSchema = verdictEventSchema.shape.facts.pick({
  actionId: true,
  worldModelVersion: true,
  intentStamp: true,
  unbriefed: true,
});

export interface RecordedVerdict extends z.infer<typeof factsSchema> {
  past: PastVerdict;
}

type Terms = PastVerdict["terms"];
type KnownIntent = { intent: PastVerdict["intent"]; agentId: string; latest: Terms };

/** Loads the intents and terms that a page needs, and remembers them for the next. */
class Records {
  private readonly intents = new LRUCache<string, KnownIntent>({ maxSize: KEPT_CHARS });
  private readonly terms = new LRUCache<string, Terms>({ maxSize: KEPT_CHARS });

  constructor(private readonly db: Db) {}

  async load(
    wanted: { intentId: string; stamp: string | undefined }[],
  ): Promise<(KnownIntent & { terms: Terms })[]> {
    const intents = new Map(wanted.map(({ intentId }) => [intentId, this.intents.get(intentId)]));
    const ids = [...intents].flatMap(([id, known]) => (known ? [] : id));
    for (const row of ids.length > 0 ? await this.db.intent.findMany({ where: { id: { in: ids } } }) : []) {
      const { id, ref, rawInput, agentId, stamp, structured, grants } = row;
      const createdAt = row.createdAt.toISOString();
      const intent = {
        id,
        ref,
        rawInput,
        createdAt,
        workspace: row.realWorkspace,
        approvedBy: row.approvedBy ?? undefined,
      };
      const known = { intent, agentId, latest: { stamp, structured, grants, exact: true } };
      intents.set(id, known);
      this.intents.set(id, known, { size: rawInput.length + structured.length + grants.length });
    }

    const terms = new Map(
      wanted.map(({ intentId, stamp = "" }) => {
        const latest = intents.get(intentId)?.latest;
        return [stamp, latest?.stamp === stamp ? latest : this.terms.get(stamp)];
      }),
    );
    const stamps = [...terms].flatMap(([stamp, known]) => (known || stamp === "" ? [] : stamp));
    for (const { stamp, structured, grants } of stamps.length > 0
      ? await this.db.pastTerms.findMany({ where: { stamp: { in: stamps } } })
      : []) {
      const past = { stamp, structured, grants, exact: true };
      terms.set(stamp, past);
      this.terms.set(stamp, past, { size: structured.length + grants.length });
    }

    return wanted.map(({ intentId, stamp = "" }) => {
      const known = intents.get(intentId);
      if (!known) throw new Error(`Intent ${intentId} is missing`);
      return { terms: terms.get(stamp) ?? { ...known.latest, exact: false }, ...known };
    });
  }
}

export interface Period {
  firstSeq: number;
  /** One past the last. */
  endSeq: number;
  verdicts: number;
  /** Only this intent's. */
  intentId?: string;
}

export async function findPeriod(db: Db, since: Date): Promise<Period> {
  const firstSeq = await firstSeqSince(db, since);
  const endSeq =
    Number((await db.event.findFirst({ orderBy: { seq: "desc" }, select: { seq: true } }))?.seq ?? 0) + 1;
  const verdicts = await db.event.count({
    where: { type: "action.decided", seq: { gte: firstSeq, lt: endSeq } },
  });
  return { firstSeq, endSeq, verdicts };
}

export class Interrupted extends RemitError {
  constructor() {
    super("unavailable", "Remit is stopping.");
  }
}

async function* readPages({ db, stopping }: Services, period: Period): AsyncIterable<RecordedVerdict[]> {
  if (period.verdicts === 0) return;
  const agentAt = await readAgentHistory(db);
  const records = new Records(db);
  // For one intent the type is hidden from the planner, which would otherwise walk every intent's verdicts.
  const wanted =
    period.intentId === undefined
      ? Prisma.sql`"type" = 'action.decided'`
      : Prisma.sql`"intentId" = ${period.intentId} AND "type" || '' = 'action.decided'`;
  for (let before = period.endSeq; ;) {
    if (stopping.aborted) throw new Interrupted();
    const rows = rowsSchema.parse(
      await queryRows(
        db,
        Prisma.sql`
        SELECT "seq", "time", "intentId", "payload", "content" FROM "Event"
        WHERE ${wanted} AND "seq" >= ${period.firstSeq} AND "seq" < ${before}
        ORDER BY "seq" DESC LIMIT ${PAGE_SIZE}`,
      ),
    );
    if (rows.length === 0) return;
    before = rows.at(-1)?.seq ?? 0;
    const page = rows.map((row) => ({ row, facts: readJson(factsSchema, row.payload) }));
    const loaded = await records.load(
      page.map(({ row, facts }) => ({ intentId: row.intentId, stamp: facts.intentStamp })),
    );
    yield loaded.flatMap(({ intent, terms, agentId }, index) => {
      const { row, facts } = page[index] ?? {};
      return row && facts
        ? { past: { intent, terms, agent: agentAt(agentId, row.seq), ...row }, ...facts }
        : [];
    });
  }
}

/** Each action's first verdict in the period, newest first. A page is read while the one before it is replayed. */
export async function* pastVerdicts(services: Services, period: Period): AsyncIterable<RecordedVerdict[]> {
  const pages = readPages(services, period)[Symbol.asyncIterator]();
  let next = pages.next();
  try {
    for (let page = await next; !page.done; page = await next) {
      next = nextTurn().then(() => pages.next());
      // It is awaited only after the caller's work, and must not count as unhandled until then.
      next.catch(() => undefined);
      yield page.value;
    }
  } finally {
    await next.catch(() => undefined);
  }
}
