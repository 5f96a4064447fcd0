import { z } from "zod";
import type { AgentRole, Roles } from "../../engine/plans/roles";
import type { Db, HandoffRow } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { newId } from "../../platform/ids";
import { redactValue } from "../../platform/redaction/redact";
import type { Transaction } from "../../platform/writer/transaction";
import { handoffKindSchema, handoffStateSchema } from "../audit/events/plans";
import { recordEvent } from "../audit/record-event";
import { sharedWith } from "../intents/intent-store";
import { ADVANCE_PLAN, DELIVER_HANDOFF, EXPIRE_HANDOFF, wakeStep } from "../plans/jobs";
import { SYSTEM } from "../use-case/actor";
import { enqueue } from "../use-case/job";
import { readJson } from "../use-case/stored-json";
import type { AgentScope } from "../use-case/use-case";

export type HandoffKind = z.infer<typeof handoffKindSchema>;
export type HandoffState = z.infer<typeof handoffStateSchema>;

export const ROLE_FOR: Record<HandoffKind, AgentRole> = {
  design: "architect",
  review: "architect",
  release: "coordinator",
  implement: "engineer",
  verify: "verifier",
};

export const handoffOutcomeSchema = z.object({
  /** For a review, a release or a verification. */
  passed: z.boolean().optional(),
  /** The agent's own words, or why there was no answer. */
  summary: z.string().optional(),
  /** What gave the answer, where Remit fetched it: an A2A agent or a model. */
  servedBy: z.string().optional(),
  /** A sentence for each that was tried first, and failed. */
  fallbacks: z.array(z.string()).optional(),
});
export type HandoffOutcome = z.infer<typeof handoffOutcomeSchema>;

export interface Handoff extends Omit<HandoffRow, "kind" | "state" | "outcome"> {
  kind: HandoffKind;
  state: HandoffState;
  outcome: HandoffOutcome;
}

export function toHandoff(row: HandoffRow): Handoff {
  return {
    ...row,
    kind: handoffKindSchema.parse(row.kind),
    state: handoffStateSchema.parse(row.state),
    outcome: readJson(handoffOutcomeSchema, row.outcome ?? "{}"),
  };
}

/** Everyone who shares its intent can find it. Whether they may answer is for the verdict to say. */
export async function findHandoff(db: Db, scope: AgentScope, id: string): Promise<Handoff> {
  const row = await db.handoff.findUnique({ where: { id } });
  if (!row || (await db.intent.count({ where: { id: row.intentId, ...sharedWith(scope) } })) === 0)
    throw notFound("handoff");
  return toHandoff(row);
}

export async function openHandoff(
  tx: Transaction,
  about: { intentId: string; planId: string; position?: number; kind: HandoffKind },
  { roles, seconds }: { roles: Roles; seconds: number },
): Promise<string> {
  const { intentId, ...facts } = about;
  const agentId = roles[ROLE_FOR[about.kind]];
  if (agentId === undefined) throw new Error(`Intent ${intentId} has no ${ROLE_FOR[about.kind]}`);
  const [handoffId, expiresAt] = [newId(), new Date(tx.now.getTime() + seconds * 1000)];
  await tx.db.handoff.createMany({
    data: { ...about, id: handoffId, agentId, state: "open", createdAt: tx.now, expiresAt },
  });
  recordEvent(tx, {
    type: "handoff.opened",
    actorId: SYSTEM,
    intentId,
    facts: { ...facts, handoffId, agentId },
  });
  enqueue(tx, EXPIRE_HANDOFF, { handoffId }, expiresAt);
  if ((await tx.db.endpoint.count({ where: { agentId } })) > 0) enqueue(tx, DELIVER_HANDOFF, { handoffId });
  return handoffId;
}

/** Gives false, changing nothing, if it is closed already. Its step or its plan then goes on from the outcome. */
export async function closeHandoff(
  tx: Transaction,
  { id, intentId, planId, position, kind }: Handoff,
  closing: HandoffOutcome & { state: Exclude<HandoffState, "open">; actorId: string },
): Promise<boolean> {
  const { state, actorId, ...outcome } = closing;
  const { count } = await tx.db.handoff.updateMany({
    where: { id, state: "open" },
    data: { state, closedAt: tx.now, outcome: JSON.stringify(redactValue(outcome)) },
  });
  if (count === 0) return false;
  const { passed, summary, servedBy } = outcome;
  const facts = { handoffId: id, planId, kind, state, passed };
  recordEvent(tx, { type: "handoff.closed", actorId, intentId, facts, content: { summary, servedBy } });
  if (position === null) enqueue(tx, ADVANCE_PLAN, { planId });
  else wakeStep(tx, { planId, position });
  return true;
}

export async function withdrawHandoffs(tx: Transaction, planId: string): Promise<void> {
  for (const row of await tx.db.handoff.findMany({ where: { planId, state: "open" } }))
    await closeHandoff(tx, toHandoff(row), { state: "withdrawn", actorId: SYSTEM });
}
