import { insertRows } from "../../platform/database/insert-rows";
import type { RemitError } from "../../platform/errors";
import type { Transaction } from "../../platform/writer/transaction";
import type { Writer } from "../../platform/writer/writer";
import type { Services } from "../services";
import { Books } from "./books";
import type { Standing } from "./standing";

export interface NewRequestRow {
  id: string;
  agentId: string;
  agentSessionId: string;
  intentId: string | null;
  subagent: string | null;
  api: string;
  model: string;
  state: "running" | "blocked";
  rule: string | null;
  message: string | null;
  startedAt: number;
  reservedTokens: number;
  reservedNanoUsd: number | null;
}

/** What the admissions and settlements of one commit share. */
export interface Ledger {
  tx: Transaction;
  books: Books;
  standings: Map<string, Standing | undefined>;
  requests: NewRequestRow[];
}

type Entry<Result> = (ledger: Ledger) => Promise<Result | RemitError>;

async function enterAll(tx: Transaction, entries: Entry<unknown>[]): Promise<unknown[]> {
  const ledger: Ledger = { tx, books: new Books(tx.db), standings: new Map(), requests: [] };
  const outcomes: unknown[] = [];
  for (const entry of entries) outcomes.push(await entry(ledger));
  await insertRows(tx.db, "ModelRequest", ledger.requests);
  await ledger.books.write();
  return outcomes;
}

/** A client that asks again at once then pays for one sync to disk, not two. */
const LINGER_MS = 3;

/** The entries that are waiting for company, and the last that was sent to the writer. */
interface Queue {
  lingering: (() => void)[];
  timer?: NodeJS.Timeout | undefined;
  last?: Promise<unknown>;
}

const queues = new WeakMap<Writer, Queue>();

function queueOf(writer: Writer): Queue {
  const queue = queues.get(writer) ?? { lingering: [] };
  queues.set(writer, queue);
  return queue;
}

function release(queue: Queue): void {
  clearTimeout(queue.timer);
  queue.timer = undefined;
  for (const send of queue.lingering.splice(0)) send();
}

/** Entries are made in the order in which they come, so a request sees the bill of the one before it. */
export function enter<Result>({ writer }: Services, entry: Entry<Result>): Promise<Result> {
  const queue = queueOf(writer);
  release(queue);
  return (queue.last = writer.commitWithOthers(enterAll, entry)) as Promise<Result>;
}

/** As `enter`, for an entry that no caller is waiting for. It may linger, to share the next one's commit. */
export function enterSoon(services: Services, entry: Entry<void>): Promise<void> {
  if (services.stopping.aborted) return enter(services, entry);
  const queue = queueOf(services.writer);
  queue.timer ??= setTimeout(release, LINGER_MS, queue);
  return new Promise((resolve) => queue.lingering.push(() => resolve(enter(services, entry))));
}

/** Resolves once every entry so far has been made, so that whoever has had an answer can read its bill. */
export async function caughtUp({ writer }: Services): Promise<void> {
  const queue = queueOf(writer);
  release(queue);
  await queue.last?.catch(() => undefined);
}
