import { z } from "zod";
import { HOUR_MS } from "../../engine/days";
import type { Prisma } from "../../platform/database/client";
import { newId } from "../../platform/ids";
import type { Transaction } from "../../platform/writer/transaction";
import { enqueue, type JobKind } from "../use-case/job";
import { NOTIFICATION_LIMITS } from "./limits";

export const occasionSchema = z.enum([
  "request",
  "escalation",
  "test",
  "rollback",
  "scan",
  "anomaly",
  "plan",
  "rollout",
]);
export type Occasion = z.infer<typeof occasionSchema>;

export const deliveryStatusSchema = z.enum(["pending", "sent", "failed", "cancelled"]);

export const CANCELLED = { status: "cancelled", nextAttemptAt: null } as const;
export const NO_MAIL_SERVER =
  "Email needs a mail server. Set REMIT_SMTP_URL and REMIT_SMTP_FROM, and restart Remit.";

export const SEND_MESSAGES: JobKind<{ channelId: string }> = {
  name: "send-messages",
  payload: z.object({ channelId: z.string() }),
  // A place for every channel, so that however many hang, the others are served.
  atOnce: 2 * NOTIFICATION_LIMITS.channels,
};

/** A webhook has one receiver, which is `{}`. */
export interface Receiver {
  recipient?: string;
  deciderId?: string;
}

/** Each receiver gets a message of its own, so that one bad address fails alone. */
export async function queueDeliveries(
  tx: Transaction,
  about: {
    channelId: string;
    occasion: Occasion;
    approvalId?: string;
    rollbackId?: string;
    scanId?: string;
    anomalyId?: string;
    planId?: string;
    rolloutId?: string;
  },
  receivers: readonly Receiver[],
): Promise<void> {
  const due = { status: "pending", nextAttemptAt: tx.now, createdAt: tx.now };
  await tx.db.delivery.createMany({
    data: receivers.map((receiver) => ({ ...about, ...receiver, ...due, id: newId() })),
  });
  enqueue(tx, SEND_MESSAGES, { channelId: about.channelId });
}

/** The deliveries that people are warned of. */
export function stillFailing(now: Date): Prisma.DeliveryWhereInput {
  const since = new Date(now.getTime() - NOTIFICATION_LIMITS.failureWarningHours * HOUR_MS);
  return { unresolved: true, lastAttemptAt: { gt: since } };
}

export async function sweepDeliveries(
  { db, now }: Transaction,
  days: number = NOTIFICATION_LIMITS.deliveryDays,
): Promise<void> {
  const oldestKept = new Date(now.getTime() - days * 24 * HOUR_MS);
  await db.delivery.deleteMany({ where: { createdAt: { lt: oldestKept }, status: { not: "pending" } } });
}
