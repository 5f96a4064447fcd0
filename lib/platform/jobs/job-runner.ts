import { setTimeout as sleep } from "node:timers/promises";
import type { Db, JobRow } from "../database/client";
import { messageOf } from "../errors";
import type { Logger } from "../logger";
import { redactText } from "../redaction/redact";
import type { Writer } from "../writer/writer";

export const JOBS_AT_ONCE = 32;
/** Also how soon a change of the clock is noticed. */
const MAX_IDLE_MS = 1000;
const MAX_BACKOFF_SECONDS = 600;

/** Runs at least once, and again after a crash, so it must be safe to repeat. */
export type JobHandler = (payload: unknown) => Promise<void>;

export interface JobRunnerOptions {
  db: Db;
  writer: Writer;
  now: () => Date;
  logger: Logger;
  atOnce?: number | undefined;
}

/** Works through one kind of job in the durable table. Slow kinds therefore never hold up quick ones. */
export class JobRunner {
  private readonly running = new Map<string, Promise<void>>();
  private loop: Promise<void> | undefined;
  private stopped = false;
  private alarm = new AbortController();

  constructor(
    private readonly kind: string,
    private readonly handler: JobHandler,
    private readonly options: JobRunnerOptions,
  ) {}

  start(): void {
    this.loop ??= this.keepWorking();
  }

  /** Looks for due jobs now. */
  wake(): void {
    this.alarm.abort();
  }

  /** Waits for the jobs that have begun. The rest stay in the table. */
  async stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    await this.loop;
    await Promise.all(this.running.values());
  }

  private async keepWorking(): Promise<void> {
    while (!this.stopped) {
      this.alarm = new AbortController();
      await this.startDueJobs().catch((error: unknown) =>
        this.options.logger.error("Jobs could not be read", error),
      );
      await sleep(MAX_IDLE_MS, undefined, { signal: this.alarm.signal }).catch(() => undefined);
    }
  }

  private async startDueJobs(): Promise<void> {
    const { db, now, atOnce = JOBS_AT_ONCE } = this.options;
    const due = await db.job.findMany({
      where: { kind: this.kind, runAt: { lte: now() }, id: { notIn: [...this.running.keys()] } },
      orderBy: [{ runAt: "asc" }, { id: "asc" }],
      take: atOnce - this.running.size,
    });
    if (this.stopped) return;
    for (const job of due) {
      const finished = this.run(job).finally(() => {
        this.running.delete(job.id);
        this.wake();
      });
      this.running.set(job.id, finished);
    }
  }

  private async run(job: JobRow): Promise<void> {
    const { writer, logger } = this.options;
    try {
      await this.handler(JSON.parse(job.payload));
      await writer.commit((tx) => tx.db.job.deleteMany({ where: { id: job.id } }));
    } catch (error) {
      logger.error(`Job ${job.kind} failed, and will be tried again`, error);
      // If even that cannot be written, pausing here keeps the retry from spinning.
      await this.postpone(job, error).catch(() => sleep(MAX_IDLE_MS));
    }
  }

  private async postpone(job: JobRow, error: unknown): Promise<void> {
    const seconds = Math.min(2 ** job.attempts, MAX_BACKOFF_SECONDS);
    await this.options.writer.commit((tx) =>
      tx.db.job.updateMany({
        where: { id: job.id },
        data: {
          attempts: { increment: 1 },
          runAt: new Date(tx.now.getTime() + seconds * 1000),
          lastError: redactText(messageOf(error)),
        },
      }),
    );
  }
}
