import { z } from "zod";
import { agentRoleSchema } from "../../engine/plans/roles";
import { handoffKindSchema, handoffStateSchema } from "../audit/events/plans";
import { handoffOutcomeSchema, ROLE_FOR, type Handoff } from "./handoff-store";

export const handoffSummarySchema = handoffOutcomeSchema.extend({
  id: z.string(),
  intentId: z.string(),
  planId: z.string(),
  /** Of its step. */
  position: z.number().optional(),
  kind: handoffKindSchema,
  role: agentRoleSchema,
  agentId: z.string(),
  agentName: z.string(),
  state: handoffStateSchema,
  createdAt: z.string(),
  expiresAt: z.string(),
  closedAt: z.string().optional(),
});
export type HandoffSummary = z.infer<typeof handoffSummarySchema>;

export function toHandoffSummary(handoff: Handoff, nameOf: (id: string) => string): HandoffSummary {
  const { id, intentId, planId, kind, agentId, state, outcome } = handoff;
  return {
    id,
    intentId,
    planId,
    position: handoff.position ?? undefined,
    kind,
    role: ROLE_FOR[kind],
    agentId,
    agentName: nameOf(agentId),
    state,
    ...outcome,
    createdAt: handoff.createdAt.toISOString(),
    expiresAt: handoff.expiresAt.toISOString(),
    closedAt: handoff.closedAt?.toISOString(),
  };
}
