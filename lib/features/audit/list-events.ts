import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { findIntent } from "../intents/intent-store";
import { bySeq, limitSchema, pageOf, seqSchema, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { EVENT_TYPES } from "./event-types";
import { eventViewSchema, toEventViews } from "./event-view";

/** `approval` stands for every `approval.*`. */
const typeFilterSchema = identifierSchema
  .transform((filter) => Object.keys(EVENT_TYPES).filter((type) => `${type}.`.startsWith(`${filter}.`)))
  .refine((types) => types.length > 0, "must be an event type, or the part of one before the dot");

/** The whole log, newest first. */
export const listEvents = query({
  permission: "audit:read",
  input: z.object({
    type: typeFilterSchema.optional(),
    intentId: identifierSchema.optional(),
    limit: limitSchema,
    cursor: seqSchema.optional(),
  }),
  output: pageOf(eventViewSchema),
  async read({ services: { db }, agents, input }) {
    const intent = input.intentId === undefined ? undefined : await findIntent(db, agents, input.intentId);
    const rows = await db.event.findMany({
      where: { seq: { lt: input.cursor }, type: { in: input.type }, intentId: intent?.id },
      orderBy: { seq: "desc" },
      take: input.limit + 1,
    });
    return toPage(rows, input.limit, bySeq, (shown) => toEventViews(db, shown));
  },
});

/** One intent's timeline, oldest first, from after the `seq` in `cursor`. */
export const listIntentEvents = query({
  permission: "intent:read",
  input: z.object({ id: identifierSchema, limit: limitSchema, cursor: seqSchema.default(0) }),
  output: pageOf(eventViewSchema),
  async read({ services: { db }, agents, input }) {
    const intent = await findIntent(db, agents, input.id);
    const rows = await db.event.findMany({
      where: { intentId: intent.id, seq: { gt: input.cursor } },
      orderBy: { seq: "asc" },
      take: input.limit + 1,
    });
    return toPage(rows, input.limit, bySeq, (shown) => toEventViews(db, shown));
  },
});
