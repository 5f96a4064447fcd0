import { z } from "zod";
import { turnSchema } from "../../platform/models/tool-dialects";
import { seal, unseal } from "../../platform/sealing";
import type { Transaction } from "../../platform/writer/transaction";
import type { Handoff } from "../roles/handoff-store";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";
import { endpointSchema, type Endpoint } from "./endpoint-store";

/** How far a handoff has got on its way to an endpoint. It is dropped once the handoff is closed. */
const deliverySchema = z.object({
  /** A copy, so that a remote task can be cancelled after the endpoint has gone. */
  endpoint: endpointSchema,
  /** In a row. */
  failures: z.number().default(0),
  corrections: z.number().default(0),
  /** Fetched, and not yet on record. */
  answer: z.unknown().optional(),
  fallbacks: z.array(z.string()).default([]),
  remote: z
    .object({
      /** Of the latest message. In `sending`, nobody knows whether it arrived. */
      phase: z.enum(["unsent", "sending", "sent"]).default("unsent"),
      messageId: z.string().optional(),
      problem: z.string().optional(),
      contextId: z.string().optional(),
      /** The agent takes no context that it has not named itself. */
      namesContexts: z.boolean().default(false),
      taskId: z.string().optional(),
      endedTaskIds: z.array(z.string()).default([]),
      /** Of the question that was last replied to. */
      repliedStamp: z.string().optional(),
    })
    .prefault({}),
  talk: z
    .object({
      turns: z.array(turnSchema).default([]),
      /** Those of the model that now serves. */
      turnsTaken: z.number().default(0),
      /** `for_good` once the primary has shown that it gives no usable answer. */
      fellBack: z.enum(["for_now", "for_good"]).optional(),
    })
    .prefault({}),
});
export type Delivery = z.infer<typeof deliverySchema>;

/** One job's work on a delivery, which it changes in place. */
export interface Errand {
  services: Services;
  handoff: Handoff;
  delivery: Delivery;
}

/** What is to happen next. A `failure` is worth another try, and a `summary` is a sentence for people. */
export type Next =
  { waitSeconds: number } | { failure: string } | { close: "declined" | "unanswered"; summary: string };

export const AT_ONCE: Next = { waitSeconds: 0 };

/** Takes handoffs to one kind of endpoint. */
export interface Courier {
  /** Goes one bounded stretch. It leaves an answer in `delivery.answer`. */
  advance(): Promise<Next>;
  /** Has the agent told what is wrong with its answer. */
  correct(problem: string): Next | Promise<Next>;
  servedBy(): string;
  /** Stops whatever is still under way at the endpoint. */
  recall?(): Promise<void>;
}

export const newDelivery = (endpoint: Endpoint): Delivery => deliverySchema.parse({ endpoint });

const ownerOf = (handoffId: string): string => `delivery ${handoffId}`;

export function deliveryOf({ keys }: Services, { id, delivery }: Handoff): Delivery | undefined {
  return delivery === null
    ? undefined
    : readJson(deliverySchema, unseal(keys.sealing, ownerOf(id), delivery));
}

export async function storeDelivery(
  tx: Transaction,
  { services, handoff: { id }, delivery }: Errand,
): Promise<void> {
  const sealed = seal(services.keys.sealing, ownerOf(id), JSON.stringify(delivery));
  await tx.db.handoff.updateMany({ where: { id }, data: { delivery: sealed } });
}

export const saveDelivery = (errand: Errand): Promise<void> =>
  errand.services.writer.commit((tx) => storeDelivery(tx, errand));
