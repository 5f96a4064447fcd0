import type { Db } from "../database/client";
import { insertRows } from "../database/insert-rows";
import { chainEvent, type Link, type NewEvent, type StoredEvent } from "../event-log/envelope";
import { newId } from "../ids";

/** A state change, its events and its follow-up jobs: all become durable together, or none does. */
export interface Transaction {
  readonly db: Db;
  readonly now: Date;
  /** Returns the event's `seq`. The row cannot be read back before this commit ends. */
  append(event: NewEvent): number;
  enqueue(kind: string, payload: object, runAt?: Date): void;
}

/** Gathers one commit's events and jobs, so that each kind is written in one statement. */
export class BufferedTransaction implements Transaction {
  readonly events: NewEvent[] = [];
  readonly jobs: { id: string; kind: string; payload: string; runAt: Date }[] = [];
  private readonly rows: StoredEvent[] = [];
  private readonly time: string;

  constructor(
    readonly db: Db,
    readonly now: Date,
    public head: Link,
  ) {
    this.time = now.toISOString();
  }

  append(event: NewEvent): number {
    const stored = chainEvent(this.head, event, this.time);
    this.events.push(event);
    this.rows.push(stored);
    this.head = stored;
    return stored.seq;
  }

  enqueue(kind: string, payload: object, runAt: Date = this.now): void {
    this.jobs.push({ id: newId(), kind, payload: JSON.stringify(payload), runAt });
  }

  async flush(): Promise<void> {
    await insertRows(this.db, "Event", this.rows);
    if (this.jobs.length > 0) await this.db.job.createMany({ data: this.jobs });
  }
}
