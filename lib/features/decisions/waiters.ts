import { z } from "zod";
import type { Transaction } from "../../platform/writer/transaction";
import { enqueue, type JobKind } from "../use-case/job";

export const HOLD_LIMITS = {
  /** One wait. Proxies cut longer silences. */
  pollSeconds: 50,
  /** How long after a wait its caller may take to begin the next, which covers a restart of the server. */
  returnSeconds: 15,
  /** How long an approval outlives its last waiter, so that an immediate retry can join it. */
  retrySeconds: 2,
  /** A call's approval expires when its caller would give up, but no sooner than this. */
  shortestApprovalSeconds: 120,
} as const;

export const NOBODY_WAITS = "The agent has stopped waiting for this action.";

export const WITHDRAW_ABANDONED: JobKind<{ actionId: string }> = {
  name: "withdraw-abandoned",
  payload: z.object({ actionId: z.string() }),
};

/** After a grant, or with `refusedId`, after that approval of a request was refused. */
export const RECONSIDER_HELD_ACTIONS: JobKind<{ intentId: string; refusedId?: string | undefined }> = {
  name: "reconsider-held-actions",
  payload: z.object({ intentId: z.string(), refusedId: z.string().optional() }),
};

/** Counts on the waiter for this long. With 0, they have left. */
export async function expectWaiter(
  tx: Transaction,
  waiter: { actionId: string; name: string },
  seconds: number,
): Promise<void> {
  const until = new Date(tx.now.getTime() + seconds * 1000);
  await tx.db.waiter.upsert({
    where: { actionId_name: waiter },
    create: { ...waiter, until },
    update: { until },
  });
  const lookAgain = new Date(until.getTime() + HOLD_LIMITS.retrySeconds * 1000);
  enqueue(tx, WITHDRAW_ABANDONED, { actionId: waiter.actionId }, lookAgain);
}

/** `never` is an action that its agent merely reads now and then, which waits until its approval expires. */
export async function findWaiting(
  { db, now }: Pick<Transaction, "db" | "now">,
  actionId: string,
): Promise<"never" | "waiting" | "gone"> {
  const last = await db.waiter.findFirst({ where: { actionId }, orderBy: { until: "desc" } });
  return !last ? "never" : last.until > now ? "waiting" : "gone";
}
