import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { byId, newestFirst, pageInput, pageOf, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { channelViewSchema, toChannelViews, viewChannel } from "./channel-view";
import { stillFailing } from "./deliveries";
import { deliveryViewSchema, toDeliveryViews, WITH_CHANNEL } from "./delivery-view";

export const getChannel = query({
  permission: "notification:read",
  input: z.object({ id: identifierSchema }),
  output: channelViewSchema,
  read: ({ services, input }) => viewChannel(services, input.id),
});

export const listChannels = query({
  permission: "notification:read",
  input: pageInput,
  output: pageOf(channelViewSchema),
  async read({ services, input }) {
    const rows = await services.db.channel.findMany(newestFirst(input, {}));
    return toPage(rows, input.limit, byId, (shown) => toChannelViews(services, shown));
  },
});

export const listDeliveries = query({
  permission: "notification:read",
  input: pageInput.extend({
    channelId: identifierSchema.optional(),
    approvalId: identifierSchema.optional(),
    outcome: z
      .enum(["sent", "failed"])
      .describe("`failed` includes those that will be tried again")
      .optional(),
  }),
  output: pageOf(deliveryViewSchema),
  async read({ services, input }) {
    const { channelId, approvalId, outcome } = input;
    const ofOutcome = outcome && { sent: { status: "sent" }, failed: { cause: { not: null } } }[outcome];
    const rows = await services.db.delivery.findMany({
      ...newestFirst(input, { channelId, approvalId, ...ofOutcome }),
      include: WITH_CHANNEL,
    });
    return toPage(rows, input.limit, byId, (shown) => toDeliveryViews(services.db, services.now(), shown));
  },
});

/** Cheap enough for every page to poll. */
export const getNotificationHealth = query({
  permission: "notification:read",
  input: z.object({}),
  output: z.object({
    failingChannels: z.array(z.object({ id: z.string(), name: z.string() })),
    hasMailServer: z.boolean(),
  }),
  read: async ({ services }) => ({
    failingChannels: await services.db.channel.findMany({
      where: { deliveries: { some: stillFailing(services.now()) } },
      select: { id: true, name: true },
      orderBy: { id: "asc" },
    }),
    hasMailServer: services.smtp !== undefined,
  }),
});
