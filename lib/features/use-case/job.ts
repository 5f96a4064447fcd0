import type { z } from "zod";
import type { Transaction } from "../../platform/writer/transaction";
import type { Services } from "../services";

/** Names a kind of follow-up work. It is apart from its handler so that enqueuing imports nothing heavy. */
export interface JobKind<Payload extends object> {
  /** Stored: never rename one. */
  name: string;
  payload: z.ZodType<Payload>;
  /** How many may run together, if not `JOBS_AT_ONCE`. */
  atOnce?: number;
}

export interface Job {
  name: string;
  atOnce?: number | undefined;
  run(services: Services, payload: unknown): Promise<void>;
}

/** `run` happens after the commit, and again after a crash, so it must be safe to repeat. */
export function handle<Payload extends object>(
  kind: JobKind<Payload>,
  run: (services: Services, payload: Payload) => Promise<void>,
): Job {
  const { name, atOnce } = kind;
  return { name, atOnce, run: (services, payload) => run(services, kind.payload.parse(payload)) };
}

export function enqueue<Payload extends object>(
  tx: Transaction,
  kind: JobKind<Payload>,
  payload: Payload,
  runAt?: Date,
): void {
  tx.enqueue(kind.name, payload, runAt);
}
