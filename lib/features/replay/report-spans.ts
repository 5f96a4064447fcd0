import { z } from "zod";
import { claimsOf, REMIT } from "../../engine/replay/attributes";
import { REPLAY_LIMITS } from "../../engine/replay/limits";
import { placeSpans } from "../../engine/replay/place-spans";
import { spanSchema, type Span } from "../../engine/replay/span";
import { identifierSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { pacer } from "../../platform/pace";
import { sessionIdSchema } from "../intents/assess-request";
import { findIntent } from "../intents/intent-store";
import { invalidField, parseInput } from "../use-case/parse-input";
import { command } from "../use-case/use-case";
import { admitSpans, type Arrival } from "./admit-spans";
import { IntentFinder } from "./join-intent";
import { prepareSpan } from "./prepare-span";
import type { SpanSummary } from "./stored-span";

const { spansPerRequest, spansPerRun } = REPLAY_LIMITS;

/** The span's own attribute comes first, then the request's intent, and then the span's session. */
async function intentOf(
  finder: IntentFinder,
  span: Span,
  summary: SpanSummary,
  ofRequest: string | undefined,
): Promise<string | undefined> {
  const { intent, session } = claimsOf(span);
  if (intent !== undefined) {
    const found = identifierSchema.safeParse(intent).success && (await finder.byName(intent));
    if (!found) throw invalidField(REMIT.intentId, "must name one of this agent's intents");
    return found;
  }
  const name = sessionIdSchema.safeParse(session).data;
  return ofRequest ?? (name === undefined ? undefined : finder.bySession(name, summary));
}

/** One trace may span several intents, so a span that names none goes with its nearest ancestor that came with it. */
function followParents(arrivals: readonly Arrival[]): void {
  const nodes = arrivals.map((arrival) => ({ key: arrival.span.key, arrival, ...arrival.span.summary }));
  for (const { node, parent } of placeSpans(nodes)) node.arrival.intentId ??= parent?.node.arrival.intentId;
}

const faultAt = (index: number, cause: string): string => `Span ${index + 1}: ${cause}`;

/** A span that Remit already has is passed over, so a request can be repeated. The first copy stands. */
export const reportSpans = command({
  permission: "run:report",
  input: z.object({
    /** For the spans that name none themselves. */
    intentId: identifierSchema.optional(),
    spans: z.array(z.unknown()).max(spansPerRequest, `must have at most ${spansPerRequest} items`),
    /** Keeps the good spans if some are bad. Otherwise one fault refuses them all. */
    partial: z.boolean().default(false),
  }),
  output: z.object({
    accepted: z.number(),
    duplicates: z.number(),
    rejected: z.number(),
    /** Why the first was rejected. */
    fault: z.string().optional(),
  }),
  async prepare({ services, actor, agents, input }) {
    const intent =
      input.intentId === undefined ? undefined : await findIntent(services.db, agents, input.intentId);
    if (!intent && actor.role !== "agent")
      throw invalidField("intentId", "is required, except from an agent");
    const agentId = intent?.agentId ?? actor.id;
    const finder = new IntentFinder(services.db, agentId);
    const arrivals: Arrival[] = [];
    const faults: string[] = [];
    const pace = pacer();
    for (const [index, given] of input.spans.entries()) {
      try {
        const parsed = parseInput(spanSchema, given);
        const span = await prepareSpan(services, parsed);
        arrivals.push({ index, span, intentId: await intentOf(finder, parsed, span.summary, intent?.id) });
      } catch (error) {
        if (!(error instanceof RemitError)) throw error;
        if (!input.partial) throw new RemitError("invalid_input", faultAt(index, error.message));
        faults.push(faultAt(index, error.message));
      }
      await pace();
    }
    followParents(arrivals);
    return { agentId, arrivals, faults };
  },
  async commit({ tx, actor, input, prepared: { agentId, arrivals, faults } }) {
    const { overflowing, ...counts } = await admitSpans(tx, { agentId, actorId: actor.id }, arrivals);
    const [full] = overflowing
      .slice(0, 1)
      .map((index) => faultAt(index, `A run holds at most ${spansPerRun} spans.`));
    if (full !== undefined && !input.partial) throw new RemitError("too_large", full);
    return { id: agentId, rejected: faults.length + overflowing.length, fault: faults[0] ?? full, ...counts };
  },
  respond: ({ input }, { accepted = 0, duplicates = input.spans.length, rejected = 0, fault }) =>
    Promise.resolve({ accepted, duplicates, rejected, fault }),
});
