import { z } from "zod";
import { apiSchema } from "../../../engine/gateway/apis";
import { formatMeasure, MEASURES } from "../../../engine/gateway/measures";
import { formatUsd } from "../../../engine/gateway/money";
import { gatewayRuleSchema } from "../../../engine/gateway/objection";
import { budgetSchema } from "../../../engine/gateway/policy";
import { tokensOf, usageSchema } from "../../../engine/gateway/usage";
import { because, event, quote, type Sentences } from "./event-shape";

const id = z.string();
const text = z.string();

const request = { requestId: id, agentSessionId: id, api: apiSchema };
const objection = event(
  { ...request, rule: gatewayRuleSchema, worldModelVersion: text },
  { model: text, message: text },
);

export const endStateSchema = z.enum(["answered", "failed", "interrupted"]);

export const GATEWAY_EVENTS = {
  /** One for each request that was admitted. What is left out is unknown. */
  "model.called": event(
    {
      ...request,
      state: endStateSchema,
      status: z.number().optional(),
      usage: usageSchema.optional(),
      usd: z.number().optional(),
      contentKept: z.literal(true).optional(),
    },
    { model: text },
  ),
  "model.blocked": objection,
  /** It went on: its loop is not yet long enough to block, or its agent is in shadow mode. */
  "model.flagged": objection,
  "model.content_read": event({ requestId: id, agentSessionId: id }, {}),
  "session.lifted": event({ agentSessionId: id, agentId: id }, { reason: text.optional() }),
  "budget.raised": event(
    { agentSessionId: id, agentId: id, scope: z.enum(["session", "day"]), budget: budgetSchema },
    { reason: text.optional() },
  ),
} as const;

const OUTCOMES = { answered: "", failed: ", which failed", interrupted: ", and was cut off" } as const;

export const GATEWAY_SENTENCES: Sentences<typeof GATEWAY_EVENTS> = {
  "model.called": ({ facts: { state, usage, usd }, content }, actor) => {
    const tokens = usage ? formatMeasure("tokens", tokensOf(usage)) : "usage unknown";
    const cost = usd === undefined ? "cost unknown" : formatUsd(usd);
    return `${actor} called ${quote(content.model)}${OUTCOMES[state]}: ${tokens}, ${cost}.`;
  },
  "model.blocked": ({ content }, actor) =>
    `A request of ${actor} to ${quote(content.model)} was blocked. ${content.message}`,
  "model.flagged": ({ content }, actor) =>
    `A request of ${actor} to ${quote(content.model)} was flagged, and went on. ${content.message}`,
  "model.content_read": (_, actor) => `${actor} read the content of a request to a model.`,
  "session.lifted": ({ content }, actor) =>
    `${actor} let an agent session go on after a loop${because(content.reason)}`,
  "budget.raised": ({ facts: { scope, budget }, content }, actor) => {
    const whose = scope === "day" ? "an agent's budget for the day" : "an agent session's budget";
    const amounts = MEASURES.flatMap((measure) =>
      budget[measure] === undefined ? [] : formatMeasure(measure, budget[measure]),
    );
    return `${actor} raised ${whose} to ${amounts.join(" and ")}${because(content.reason)}`;
  },
};
