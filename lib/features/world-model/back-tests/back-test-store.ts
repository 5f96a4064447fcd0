import { z } from "zod";
import { decisionSchema } from "../../../engine/policy/judgement";
import { RISK_LEVELS } from "../../../engine/risk";
import type { WorldModel } from "../../../engine/world-model/world-model";
import { sha256 } from "../../../platform/hashing";
import { newId } from "../../../platform/ids";
import type { Transaction } from "../../../platform/writer/transaction";
import { enqueue } from "../../use-case/job";
import { RUN_BACK_TEST } from "../jobs";
import { daysBefore } from "../limits";

export const backTestStateSchema = z.enum(["queued", "running", "finished", "failed", "cancelled"]);
export const UNFINISHED = ["queued", "running"];

/** In the order in which they are listed: what loosens comes first. `eased` was denied, and would be held. */
export const SHIFTS = ["newly_allowed", "eased", "newly_denied", "newly_held"] as const;
export const shiftSchema = z.enum(SHIFTS);
export type Shift = z.infer<typeof shiftSchema>;

export const byShift = (a: { shift: Shift }, b: { shift: Shift }): number =>
  SHIFTS.indexOf(a.shift) - SHIFTS.indexOf(b.shift);

export const countOf = (tallies: readonly { shift: Shift; count: number }[], shift: Shift): number =>
  tallies.reduce((sum, tally) => sum + (tally.shift === shift ? tally.count : 0), 0);

export function shiftOf({
  before,
  after,
}: Pick<z.infer<typeof divergenceSchema>, "before" | "after">): Shift {
  if (after === "ask") return before === "deny" ? "eased" : "newly_held";
  return after === "allow" ? "newly_allowed" : "newly_denied";
}

export const divergenceSchema = z.object({
  shift: shiftSchema,
  time: z.string(),
  actionId: z.string(),
  intentId: z.string(),
  intentRef: z.string(),
  agentId: z.string(),
  /** Completes "The agent asked to …". */
  action: z.string(),
  /** At the time, under the model in force, and under the draft. */
  recorded: decisionSchema,
  before: decisionSchema,
  after: decisionSchema,
  rule: z.string(),
  reason: z.string(),
});

export const tallySchema = z.object({ rule: z.string(), shift: shiftSchema, count: z.number() });

export const backTestReportSchema = z.object({
  replayed: z.number(),
  /** By agent, so that each reader's counts can be of the agents that they may see. */
  tallies: z.array(tallySchema.extend({ agentId: z.string() })),
  /** The risks at which requests would be decided otherwise, each with how many the period had. */
  requests: z.array(
    z.object({ riskLevel: z.enum(RISK_LEVELS), before: z.string(), after: z.string(), count: z.number() }),
  ),
  /** The changed sections of which replaying actions shows nothing. */
  untested: z.array(z.string()),
  /** A changed rule looks at a part of these that the log leaves out, cuts or redacts, such as a file's content. */
  withoutContent: z.number(),
  unreadable: z.number(),
  /** The newest of each kind. */
  differences: z.array(divergenceSchema),
  failure: z.string().optional(),
});
export type BackTestReport = z.infer<typeof backTestReportSchema>;

export interface NewBackTest {
  requesterId: string;
  baseNumber: number;
  draft: string;
  days: number;
}

export async function queueBackTest(tx: Transaction, test: NewBackTest, attached: boolean): Promise<string> {
  const id = newId();
  await tx.db.backTest.createMany({
    data: { ...test, id, state: "queued", draftHash: sha256(test.draft), attached, createdAt: tx.now },
  });
  enqueue(tx, RUN_BACK_TEST, { id });
  return id;
}

const REUSED_DAYS = 1 / 24;

/** The one that the requester has just read, if it is of this very text and long enough, or else a new one. */
export async function attachBackTest(tx: Transaction, test: NewBackTest): Promise<string> {
  const { requesterId, baseNumber } = test;
  const read = await tx.db.backTest.findFirst({
    where: {
      requesterId,
      baseNumber,
      draftHash: sha256(test.draft),
      days: { gte: test.days },
      state: { in: [...UNFINISHED, "finished"] },
      attached: false,
      createdAt: { gt: daysBefore(tx.now, REUSED_DAYS) },
    },
    orderBy: { id: "desc" },
    select: { id: true },
  });
  if (!read) return queueBackTest(tx, test, true);
  await tx.db.backTest.updateMany({ where: read, data: { attached: true } });
  return read.id;
}

export async function sweepBackTests({ db, now }: Transaction, { document }: WorldModel): Promise<void> {
  await db.backTest.deleteMany({
    where: { attached: false, createdAt: { lt: daysBefore(now, document.retention.back_tests_days) } },
  });
}
