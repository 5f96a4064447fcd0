import { z } from "zod";
import { event, quote, type Sentences } from "./event-shape";

const id = z.string();
const text = z.string();

export const ENDPOINT_EVENTS = {
  "endpoint.set": event(
    { agentId: id, kind: z.enum(["a2a", "model"]) },
    { agentName: text, target: text, fallback: text.optional() },
  ),
  "endpoint.removed": event({ agentId: id }, { agentName: text }),
  "handoff.fell_back": event({ handoffId: id }, { from: text, to: text, failure: text }),
} as const;

export const ENDPOINT_SENTENCES: Sentences<typeof ENDPOINT_EVENTS> = {
  "endpoint.set": ({ content: { agentName, target, fallback } }, actor) =>
    `${actor} had the handoffs of ${agentName} go to ${quote(target)}${fallback ? `, or else to ${quote(fallback)}` : ""}.`,
  "endpoint.removed": ({ content }, actor) => `${actor} removed the endpoint of ${content.agentName}.`,
  "handoff.fell_back": ({ content: { from, to, failure } }, actor) =>
    `${actor} fell back to ${quote(to)}, as ${quote(from)} ${failure}.`,
};
