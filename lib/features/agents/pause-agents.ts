import { z } from "zod";
import { identifierSchema, reasonSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { redactText } from "../../platform/redaction/redact";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";
import type { Actor } from "../use-case/actor";
import { command, query, type Call } from "../use-case/use-case";
import { agentViewSchema, findAgent, viewAgent } from "./agents";
import { ALL_AGENTS, pauseViewSchema, viewPauses } from "./pauses";

const reasonInput = z.object({ reason: reasonSchema.optional() });
const agentInput = reasonInput.extend({ id: identifierSchema });
const overallSchema = z.object({ paused: z.boolean(), pause: pauseViewSchema.optional() });

interface Change {
  tx: Transaction;
  actor: Actor;
  input: { reason?: string | undefined };
}

const agentIdOf = (scope: string): string | null => (scope === ALL_AGENTS ? null : scope);

/** Pausing what is paused succeeds, as whoever presses that button wants only one thing. */
async function pause({ tx, actor, input: { reason } }: Change, scope: string): Promise<{ id: string }> {
  const data = { pausedBy: actor.id, reason: reason ? redactText(reason) : null, pausedAt: tx.now };
  // An owner must not take over an operator's pause, which they could then lift.
  const earlier = await tx.db.pause.findUnique({ where: { scope } });
  if (earlier && actor.role === "engineer") return { id: scope };
  await tx.db.pause.upsert({ where: { scope }, create: { scope, ...data }, update: data });
  const facts = { agentId: agentIdOf(scope) };
  recordEvent(tx, { type: "agent.paused", actorId: actor.id, facts, content: { reason } });
  return { id: scope };
}

async function resume({ tx, actor, input: { reason } }: Change, scope: string): Promise<{ id: string }> {
  const row = await tx.db.pause.findUnique({ where: { scope } });
  if (!row) {
    const message =
      scope === ALL_AGENTS ? "There is no pause of all agents." : "This agent has no pause of its own.";
    throw new RemitError("wrong_state", message);
  }
  if (actor.role === "engineer" && row.pausedBy !== actor.id) {
    throw new RemitError(
      "forbidden",
      "Someone else paused this agent, so an operator or an admin must resume it.",
    );
  }
  await tx.db.pause.deleteMany({ where: { scope } });
  const facts = { agentId: agentIdOf(scope) };
  recordEvent(tx, { type: "agent.resumed", actorId: actor.id, facts, content: { reason } });
  return { id: scope };
}

async function viewOverall({ services }: Call<unknown>): Promise<z.infer<typeof overallSchema>> {
  const pause = (await viewPauses(services.db, [])).get(ALL_AGENTS);
  return { paused: pause !== undefined, pause };
}

/** Denies each of the agent's actions from the next one on, in shadow mode too. */
export const pauseAgent = command({
  permission: "intent:stop",
  input: agentInput,
  output: agentViewSchema,
  commit: async (call) => pause(call, (await findAgent(call.tx.db, call.agents, call.input.id)).id),
  respond: ({ services, agents }, { id }) => viewAgent(services.db, agents, id),
});

export const resumeAgent = command({
  permission: "intent:stop",
  input: agentInput,
  output: agentViewSchema,
  commit: async (call) => resume(call, (await findAgent(call.tx.db, call.agents, call.input.id)).id),
  respond: ({ services, agents }, { id }) => viewAgent(services.db, agents, id),
});

/** Covers agents that are registered later too. */
export const pauseAllAgents = command({
  permission: "intent:overrule",
  input: reasonInput,
  output: overallSchema,
  commit: (call) => pause(call, ALL_AGENTS),
  respond: viewOverall,
});

/** An agent's own pause stays. */
export const resumeAllAgents = command({
  permission: "intent:overrule",
  input: reasonInput,
  output: overallSchema,
  commit: (call) => resume(call, ALL_AGENTS),
  respond: viewOverall,
});

export const getPause = query({
  permission: "agent:read",
  input: z.object({}),
  output: overallSchema,
  read: viewOverall,
});
