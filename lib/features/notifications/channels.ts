import { z } from "zod";
import { riskLevelSchema } from "../../engine/risk";
import type { ChannelRow, Db } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { seal, unseal } from "../../platform/sealing";
import { channelKindSchema, type EventBody } from "../audit/event-types";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";

const destinationSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("slack"), url: z.string() }),
  z.object({ kind: z.literal("webhook"), url: z.string(), secret: z.string() }),
  z.object({ kind: z.literal("email"), addresses: z.array(z.string()), toDeciders: z.boolean() }),
]);

/** Where a channel's messages go. A webhook's URL and secret must reach no answer, event or log. */
export type Destination = z.infer<typeof destinationSchema>;

export function sealDestination({ keys }: Services, channelId: string, destination: Destination): string {
  return seal(keys.sealing, channelId, JSON.stringify(destination));
}

export function destinationOf({ keys }: Services, channel: ChannelRow): Destination {
  return readJson(destinationSchema, unseal(keys.sealing, channel.id, channel.sealed));
}

/** The account that REMIT_ADMIN_TOKEN makes has a name where others have an address. */
export function hasMailbox({ email }: { email: string }): boolean {
  return email.includes("@");
}

export async function findChannel(db: Db, id: string): Promise<ChannelRow> {
  const channel = await db.channel.findUnique({ where: { id } });
  if (!channel) throw notFound("channel");
  return channel;
}

/** The members of `channel.created` and `channel.changed`. */
export function describeForLog(channel: ChannelRow, destination: Destination): EventBody<"channel.created"> {
  const { id, teamId, onRequest, onEscalation, name } = channel;
  const email = destination.kind === "email" ? destination : undefined;
  return {
    facts: {
      channelId: id,
      kind: channelKindSchema.parse(channel.kind),
      teamId,
      minRisk: riskLevelSchema.parse(channel.minRisk),
      onRequest,
      onEscalation,
      onRollback: channel.onRollback ?? undefined,
      onAnomaly: channel.onAnomaly ?? undefined,
      toDeciders: email?.toDeciders,
    },
    content: { name, addresses: email?.addresses },
  };
}
