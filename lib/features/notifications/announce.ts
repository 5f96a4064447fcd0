import { riskExceeds, riskLevelSchema } from "../../engine/risk";
import type { ChannelRow, Db } from "../../platform/database/client";
import type { Transaction } from "../../platform/writer/transaction";
import type { Approval } from "../approvals/approval-store";
import type { Services } from "../services";
import { destinationOf, hasMailbox, type Destination } from "./channels";
import { queueDeliveries, type Receiver } from "./deliveries";

export interface Announcement {
  occasion: "request" | "escalation";
  /** It escalated as it was opened, so the one message also goes where new approvals do. */
  isAlsoNew?: boolean;
  /** Whom an email to "those who may decide" goes to. */
  deciderIds: readonly string[];
}

async function receiversOf(
  db: Db,
  destination: Destination,
  deciderIds: readonly string[],
): Promise<Receiver[]> {
  if (destination.kind !== "email") return [{}];
  const deciders = destination.toDeciders
    ? await db.user.findMany({ where: { id: { in: [...deciderIds] } } })
    : [];
  return [
    ...destination.addresses.map((recipient) => ({ recipient })),
    ...deciders.filter(hasMailbox).map(({ id, email }) => ({ recipient: email, deciderId: id })),
  ];
}

/** Someone whom several email channels name gets one message. */
export async function queueForChannels(
  services: Services,
  tx: Transaction,
  channels: readonly ChannelRow[],
  about: Omit<Parameters<typeof queueDeliveries>[1], "channelId">,
  deciderIds: readonly string[],
): Promise<void> {
  const told = new Set<string>();
  const isUntold = ({ recipient }: Receiver): boolean =>
    recipient === undefined || (!told.has(recipient) && Boolean(told.add(recipient)));
  for (const channel of channels) {
    const receivers = (await receiversOf(tx.db, destinationOf(services, channel), deciderIds)).filter(
      isUntold,
    );
    if (receivers.length > 0) await queueDeliveries(tx, { channelId: channel.id, ...about }, receivers);
  }
}

/** Queues a message for each channel that takes this approval. Repeating it queues nothing more. */
export async function announce(
  services: Services,
  tx: Transaction,
  { id: approvalId, teamId, riskLevel }: Approval,
  { occasion, isAlsoNew, deciderIds }: Announcement,
): Promise<void> {
  const channels = await tx.db.channel.findMany({
    where: { disabledAt: null, OR: [{ teamId: null }, { teamId }] },
    orderBy: { id: "asc" },
  });
  if (channels.length === 0 || (await tx.db.delivery.count({ where: { approvalId, occasion } })) > 0) return;

  const takers = channels.filter(
    ({ onRequest, onEscalation, minRisk }) =>
      (occasion === "request" ? onRequest : onEscalation || isAlsoNew) &&
      !riskExceeds(riskLevelSchema.parse(minRisk), riskLevel),
  );
  await queueForChannels(services, tx, takers, { occasion, approvalId }, deciderIds);
}
