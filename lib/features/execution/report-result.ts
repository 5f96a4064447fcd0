import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { readsSecret } from "../../engine/policy/judgement";
import { identifierSchema } from "../../engine/text";
import type { ActionRow } from "../../platform/database/client";
import { RemitError } from "../../platform/errors";
import { findAction, viewAction } from "../decisions/read-actions";
import { actionStateSchema, readVerdictEvents, verdictSchema, type ActionState } from "../decisions/verdict";
import type { Services } from "../services";
import { command } from "../use-case/use-case";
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

export async function cleanReport(
  services: Services,
  action: ActionRow,
  { ok, exitCode, output }: z.output<typeof resultInput>,
): Promise<CleanOutcome> {
  const { db } = services;
  const { content } = (await readVerdictEvents(db, [action]))(action);
  return cleanOutcome({ ok, exitCode, output }, await currentWorldModel(services, db), readsSecret(content));
}

/** From an agent that performed an allowed action itself. */
export const reportResult = command({
  permission: "action:propose",
  input: resultInput.extend({ id: identifierSchema }),
  output: verdictSchema,
  prepare: async ({ services, agents, input }) =>
    cleanReport(services, await findAction(services.db, agents, input.id), input),
  async commit({ tx, actor, agents, input, prepared }) {
    const action = await findAction(tx.db, agents, input.id);
    if (!(await recordResult(tx, action, { outcome: prepared, from: "allowed", actorId: actor.id }))) {
      throw new RemitError("wrong_state", WHY_NO_RESULT[actionStateSchema.parse(action.state)]);
    }
    return { id: action.id };
  },
  respond: async (call, { id }) => viewAction(call, await findAction(call.services.db, call.agents, id)),
});
