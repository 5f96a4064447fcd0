import { z } from "zod";
import { riskLevelSchema } from "../../engine/risk";
import type { ChannelRow } from "../../platform/database/client";
import { channelKindSchema } from "../audit/event-types";
import type { Services } from "../services";
import { destinationOf, findChannel } from "./channels";
import { stillFailing } from "./deliveries";

/** It holds nothing of a webhook's URL, where even the host's name can be the secret. */
export const channelViewSchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: channelKindSchema,
  teamId: z.string().optional(),
  teamName: z.string().optional(),
  minRisk: riskLevelSchema,
  onRequest: z.boolean(),
  onEscalation: z.boolean(),
  onRollback: z.boolean(),
  onAnomaly: z.boolean(),
  addresses: z.array(z.string()).optional(),
  toDeciders: z.boolean().optional(),
  disabled: z.boolean(),
  /** The cause of its latest failure, until a message gets through. */
  failure: z.string().optional(),
  createdAt: z.string(),
});
export type ChannelView = z.infer<typeof channelViewSchema>;

export async function toChannelViews(services: Services, channels: ChannelRow[]): Promise<ChannelView[]> {
  const { db } = services;
  const teams = await db.team.findMany({
    where: { id: { in: channels.flatMap(({ teamId }) => teamId ?? []) } },
  });
  const views: ChannelView[] = [];
  for (const channel of channels) {
    const { id, name, teamId, onRequest, onEscalation } = channel;
    const destination = destinationOf(services, channel);
    const failed = await db.delivery.findFirst({
      where: { ...stillFailing(services.now()), channelId: id },
      orderBy: { lastAttemptAt: "desc" },
    });
    views.push({
      id,
      name,
      kind: destination.kind,
      teamId: teamId ?? undefined,
      teamName: teams.find((team) => team.id === teamId)?.name,
      minRisk: riskLevelSchema.parse(channel.minRisk),
      onRequest,
      onEscalation,
      onRollback: channel.onRollback ?? false,
      onAnomaly: channel.onAnomaly ?? false,
      ...(destination.kind === "email" && {
        addresses: destination.addresses,
        toDeciders: destination.toDeciders,
      }),
      disabled: channel.disabledAt !== null,
      failure: failed?.cause ?? undefined,
      createdAt: channel.createdAt.toISOString(),
    });
  }
  return views;
}

export async function viewChannel(services: Services, id: string): Promise<ChannelView> {
  const [view] = await toChannelViews(services, [await findChannel(services.db, id)]);
  return view as ChannelView;
}
