import { LRUCache } from "lru-cache";
import { countUsage, type CountedAt, type Spend } from "../../engine/replay/count-usage";
import { placeSpans, type Placed } from "../../engine/replay/place-spans";
import { Prisma, type Db } from "../../platform/database/client";
import { queryRows } from "../../platform/database/raw-sql";
import { pacer } from "../../platform/pace";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";
import { LogOutline, type LogEntry } from "./log-outline";
import { spanSummarySchema, type SpanSummary } from "./stored-span";

/** Reading a page holds decisions up, so it is small. */
const PAGE_SIZE = 500;
const KEPT_STEPS = 300_000;

/** `id` is its row's. */
export type SpanNode = SpanSummary & { id: string; key: string };

export interface SpanEntry {
  kind: "span";
  key: string;
  time: number;
  placed: Placed<SpanNode>;
}

export type Entry = LogEntry | SpanEntry;

/** Every step of a run in order, without content. It is small enough to keep, and any window is cut from it. */
export interface Outline {
  entries: readonly Entry[];
  /** Of the last event that it covers. */
  lastSeq: number;
  log: LogOutline;
  spend: Spend;
  countedAt: ReadonlyMap<SpanNode, CountedAt>;
  spans: number;
  orphans: number;
}

/** The log keeps its own order. Its times are whole milliseconds, and within one it comes first. */
function merge(log: readonly LogEntry[], spans: readonly Placed<SpanNode>[]): Entry[] {
  const entries: Entry[] = [];
  let next = 0;
  for (const placed of spans) {
    for (let entry = log[next]; entry && entry.time <= placed.time; entry = log[++next]) entries.push(entry);
    entries.push({ kind: "span", key: placed.node.key, time: placed.time, placed });
  }
  return entries.concat(log.slice(next));
}

/** Reads each event and span of one run once, however often it is asked. It holds nothing that the database lacks. */
class Reader {
  private readonly log = new LogOutline();
  private nodes: SpanNode[] = [];
  private placed: Placed<SpanNode>[] | undefined;
  private outline: Outline | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly db: Db,
    private readonly runId: string,
  ) {}

  read(): Promise<Outline> {
    const reading = this.queue.then(() => this.catchUp());
    this.queue = reading.catch(() => undefined);
    return reading;
  }

  /** Events are read first, so a reader who follows on from `lastSeq` is told of every span that is missing here. */
  private async catchUp(): Promise<Outline> {
    const { log } = this;
    await this.readEvents();
    await this.readSpans();
    if (this.outline?.lastSeq === log.lastSeq && this.placed) return this.outline;
    const placed = (this.placed ??= placeSpans(this.nodes));
    return (this.outline = {
      entries: merge(log.entries, placed),
      lastSeq: log.lastSeq,
      log,
      spans: placed.length,
      orphans: placed.filter(({ orphan }) => orphan).length,
      ...countUsage(log.calls, placed),
    });
  }

  private async readEvents(): Promise<void> {
    const pace = pacer();
    for (let more = true; more; await pace()) {
      const rows = (await queryRows(
        this.db,
        Prisma.sql`SELECT "seq", "time", "type", "payload" FROM "Event"
        WHERE "intentId" = ${this.runId} AND "seq" > ${this.log.lastSeq} ORDER BY "seq" LIMIT ${PAGE_SIZE}`,
      )) as { seq: bigint; time: string; type: string; payload: string }[];
      for (const { seq, time, type, payload } of rows)
        this.log.add({ seq: Number(seq), time, type, payload });
      more = rows.length === PAGE_SIZE;
    }
  }

  private async readSpans(): Promise<void> {
    const { db, runId } = this;
    const last = this.nodes.at(-1)?.id;
    // Spans expire, and earlier ones come along when their trace joins an intent. The first and the count show both.
    const where = { runId, id: { lte: last } };
    const known =
      last === undefined ? undefined : await db.span.aggregate({ where, _count: true, _min: { id: true } });
    if (known && (known._count !== this.nodes.length || known._min.id !== this.nodes[0]?.id))
      [this.nodes, this.placed] = [[], undefined];

    const pace = pacer();
    for (let more = true; more; await pace()) {
      const rows = (await queryRows(
        db,
        Prisma.sql`SELECT "id", "key", "summary" FROM "Span"
        WHERE "runId" = ${runId} AND "id" > ${this.nodes.at(-1)?.id ?? ""} ORDER BY "id" LIMIT ${PAGE_SIZE}`,
      )) as { id: string; key: string; summary: string }[];
      for (const { id, key, summary } of rows)
        this.nodes.push({ id, key, ...readJson(spanSummarySchema, summary) });
      if (rows.length > 0) this.placed = undefined;
      more = rows.length === PAGE_SIZE;
    }
  }
}

const readers = new WeakMap<Services, LRUCache<string, Reader>>();

/** As the run stands now. The caller has checked that the run is within reach. */
export async function outlineOf(services: Services, runId: string): Promise<Outline> {
  const kept = readers.get(services) ?? new LRUCache<string, Reader>({ maxSize: KEPT_STEPS });
  readers.set(services, kept);
  const reader = kept.get(runId) ?? new Reader(services.db, runId);
  if (!kept.has(runId)) kept.set(runId, reader, { size: 1 });
  const outline = await reader.read();
  // Setting the same value again would keep its old size.
  kept.delete(runId);
  kept.set(runId, reader, { size: Math.min(outline.entries.length + 1, KEPT_STEPS) });
  return outline;
}

/** `first` and `last` stand for those steps. -1 if there is no such step. */
export function indexOfStep(entries: readonly Entry[], key: string): number {
  if (key === "last") return entries.length - 1;
  return entries.findIndex((entry) => key === "first" || entry.key === key);
}
