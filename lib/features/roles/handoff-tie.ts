// What an action carries of the handoff that it is for.
import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import type { Db } from "../../platform/database/client";
import { RemitError } from "../../platform/errors";
import type { Call } from "../use-case/use-case";
import { findHandoff, ROLE_FOR, type Handoff } from "./handoff-store";

export const handoffClaimSchema = z.object({
  id: identifierSchema,
  /** The word of whoever holds the key, outside the sandbox, that the action is performed in the role's sandbox. */
  confined: z.boolean().optional(),
});
export type HandoffClaim = z.infer<typeof handoffClaimSchema>;

export const handoffTieSchema = z.object({
  /** Of the engineer's step. */
  position: z.number().optional(),
  /** It is performed in a sandbox in which the workspace is read-only. */
  readOnly: z.literal(true).optional(),
});
export type HandoffTie = z.infer<typeof handoffTieSchema>;

export async function findOwnHandoff(db: Db, { actor, agents }: Call<unknown>, id: string): Promise<Handoff> {
  const handoff = await findHandoff(db, agents, id);
  if (handoff.agentId === actor.id) return handoff;
  throw new RemitError("forbidden", `This handoff is for the ${ROLE_FOR[handoff.kind]}.`);
}

export function assertStillOpen({ state, expiresAt }: Handoff, now: Date): void {
  if (state !== "open" || expiresAt <= now)
    throw new RemitError("wrong_state", "This handoff is no longer open, so nothing more is done for it.");
}

/** Throws unless it is the caller's own and is open, and where an intent is named, is of that one. */
export async function claimHandoff(
  call: Call<unknown>,
  { id, confined }: HandoffClaim,
  ofIntentId?: string,
): Promise<{ intentId: string; tie: HandoffTie }> {
  const handoff = await findOwnHandoff(call.services.db, call, id);
  assertStillOpen(handoff, call.services.now());
  const { intentId, position } = handoff;
  if ((ofIntentId ?? intentId) !== intentId)
    throw new RemitError("wrong_state", "This handoff is of another intent.");
  if (position !== null) return { intentId, tie: { position } };
  return { intentId, tie: confined ? { readOnly: true } : {} };
}
