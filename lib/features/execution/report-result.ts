import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { roleOf } from "../../engine/plans/roles";
import { readsSecret } from "../../engine/policy/judgement";
import { identifierSchema } from "../../engine/text";
import type { ActionRow } from "../../platform/database/client";
import { RemitError } from "../../platform/errors";
import { observeChanges } from "../checkpoints/observe-changes";
import { recordChanges } from "../checkpoints/record-changes";
import { findAction, viewAction } from "../decisions/read-actions";
import { actionStateSchema, readVerdictEvents, verdictSchema, type ActionState } from "../decisions/verdict";
import { findIntent, rolesOf } from "../intents/intent-store";
import { command, type Call } from "../use-case/use-case";
import { currentWorldModel } from "../world-model/current-world-model";
import { cleanOutcome, recordResult, type CleanOutcome } from "./record-result";

const WHY_NO_RESULT: Record<ActionState, string> = {
  held: "This action is still waiting for approval.",
  denied: "This action was denied, so it must not be performed.",
  queued: "The server performs this action, and records its result itself.",
  started: "The server performs this action, and records its result itself.",
  allowed: "This action already has its result.",
  finished: "This action already has its result.",
};

export const resultInput = z.object({
  ok: z.boolean(),
  exitCode: z.int32().optional(),
  output: z.string().max(LIMITS.reportedOutputChars).optional(),
});

const judgedRoleSchema = z.object({ role: z.object({ name: z.string() }).optional() });

/** Every agent in a role can read the action, so this refuses the report of any but the one whose it is. */
export async function cleanReport(
  { services, actor }: Call<unknown>,
  action: ActionRow,
  { ok, exitCode, output }: z.output<typeof resultInput>,
): Promise<CleanOutcome> {
  const { db } = services;
  const { content } = (await readVerdictEvents(db, [action]))(action);
  const { role } = judgedRoleSchema.parse(content.circumstances ?? {});
  if (role && actor.role === "agent") {
    const roles = rolesOf(await findIntent(db, {}, action.intentId));
    if (roles && (roleOf(roles, actor.id) ?? "none") !== role.name)
      throw new RemitError("forbidden", "This action is another agent's, which alone can report its result.");
  }
  return cleanOutcome({ ok, exitCode, output }, await currentWorldModel(services, db), readsSecret(content));
}

/** From an agent that performed an allowed action itself. */
export const reportResult = command({
  permission: "action:propose",
  input: resultInput.extend({ id: identifierSchema }),
  output: verdictSchema,
  async prepare(call) {
    const { services, agents, input } = call;
    const action = await findAction(services.db, agents, input.id);
    const observation = action.state === "allowed" ? await observeChanges(services, action) : undefined;
    return { observation, outcome: await cleanReport(call, action, input) };
  },
  async commit({ services, tx, actor, agents, input, prepared: { outcome, observation } }) {
    const action = await findAction(tx.db, agents, input.id);
    if (!(await recordResult(tx, action, { outcome, from: "allowed", actorId: actor.id }))) {
      throw new RemitError("wrong_state", WHY_NO_RESULT[actionStateSchema.parse(action.state)]);
    }
    await recordChanges(services, tx, observation);
    return { id: action.id };
  },
  respond: async (call, { id }) => viewAction(call, await findAction(call.services.db, call.agents, id)),
});
