import { z } from "zod";
import {
  accountSchema,
  emptyAccount,
  emptyTally,
  tallySchema,
  type Tally,
} from "../../engine/gateway/account";
import { markSchema } from "../../engine/gateway/history-loop";
import { GATEWAY_LIMITS } from "../../engine/gateway/limits";
import { gatewayRuleSchema } from "../../engine/gateway/objection";
import { emptyPace, paceSchema } from "../../engine/gateway/rate";
import { noRepeats, repeatsSchema } from "../../engine/gateway/repeats";
import { Prisma, type Db } from "../../platform/database/client";
import { queryRows, runStatement } from "../../platform/database/raw-sql";
import { readJson } from "../use-case/stored-json";

export const blockSchema = z.object({
  rule: gatewayRuleSchema,
  message: z.string(),
  at: z.string(),
  subagent: z.string().optional(),
});
export type Block = z.infer<typeof blockSchema>;

const sessionStateSchema = z.object({
  account: accountSchema,
  lastRequestAt: z.string().optional(),
  repeats: repeatsSchema,
  /** Where its histories have been blocked. Lifting the block moves them to `lifted`. */
  stuck: z.array(markSchema),
  lifted: z.array(markSchema),
});
export type SessionBook = z.infer<typeof sessionStateSchema> & { block: Block | undefined };

const dayBookSchema = z.object({
  account: accountSchema,
  pace: paceSchema,
  models: z.array(z.object({ model: z.string(), tally: tallySchema })),
});
export type DayBook = z.infer<typeof dayBookSchema>;

export const dayOf = (time: Date): string => time.toISOString().slice(0, 10);

export function toSessionBook(row: { state: string; block: string | null } | null | undefined): SessionBook {
  if (!row) return { account: emptyAccount(), repeats: noRepeats(), stuck: [], lifted: [], block: undefined };
  const block = row.block === null ? undefined : readJson(blockSchema, row.block);
  return Object.assign(readJson(sessionStateSchema, row.state), { block });
}

export function toDayBook(row: { state: string } | null | undefined): DayBook {
  return row
    ? readJson(dayBookSchema, row.state)
    : { account: emptyAccount(), pace: emptyPace(), models: [] };
}

const OTHER_MODELS = "other models";

/** An agent chooses the names, so their number is bounded. */
export function tallyOfModel({ models }: DayBook, name: string): Tally {
  const named = (model: string): DayBook["models"][number] | undefined =>
    models.find((each) => each.model === model);
  const isFull = models.length >= GATEWAY_LIMITS.modelsPerDay;
  let entry = named(name) ?? (isFull ? named(OTHER_MODELS) : undefined);
  if (!entry) models.push((entry = { model: isFull ? OTHER_MODELS : name, tally: emptyTally() }));
  return entry.tally;
}

const sessionRowsSchema = z.array(z.object({ state: z.string(), block: z.string().nullable() }));
const dayRowsSchema = z.array(z.object({ state: z.string() }));

/**
 * The accounts that one commit works on. Each is read once and written once, however many requests touch it.
 * Commits run one at a time, which is what makes a reservation atomic.
 */
export class Books {
  private readonly sessions = new Map<string, SessionBook>();
  private readonly days = new Map<string, { day: string; agentId: string; book: DayBook }>();

  constructor(private readonly db: Db) {}

  async session(id: string): Promise<SessionBook> {
    let book = this.sessions.get(id);
    if (!book) {
      const query = Prisma.sql`SELECT "state", "block" FROM "GatewaySession" WHERE "agentSessionId" = ${id}`;
      book = toSessionBook(sessionRowsSchema.parse(await queryRows(this.db, query))[0]);
      this.sessions.set(id, book);
    }
    return book;
  }

  async day(agentId: string, day: string): Promise<DayBook> {
    let book = this.days.get(day + agentId)?.book;
    if (!book) {
      const query = Prisma.sql`SELECT "state" FROM "GatewayDay" WHERE "day" = ${day} AND "agentId" = ${agentId}`;
      book = toDayBook(dayRowsSchema.parse(await queryRows(this.db, query))[0]);
      this.days.set(day + agentId, { day, agentId, book });
    }
    return book;
  }

  async write(): Promise<void> {
    for (const [id, { block, ...state }] of this.sessions) {
      await runStatement(
        this.db,
        Prisma.sql`
        INSERT INTO "GatewaySession" ("agentSessionId", "state", "block", "running")
        VALUES (${id}, ${JSON.stringify(state)}, ${block ? JSON.stringify(block) : null}, ${state.account.running})
        ON CONFLICT ("agentSessionId") DO UPDATE SET
          "state" = excluded."state", "block" = excluded."block", "running" = excluded."running"`,
      );
    }
    for (const { day, agentId, book } of this.days.values()) {
      await runStatement(
        this.db,
        Prisma.sql`
        INSERT INTO "GatewayDay" ("day", "agentId", "state") VALUES (${day}, ${agentId}, ${JSON.stringify(book)})
        ON CONFLICT ("day", "agentId") DO UPDATE SET "state" = excluded."state"`,
      );
    }
  }
}
