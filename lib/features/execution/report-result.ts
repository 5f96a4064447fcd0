import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { identifierSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { findAction, viewAction } from "../decisions/read-actions";
import { actionStateSchema, verdictSchema, type ActionState } from "../decisions/verdict";
import { command } from "../use-case/use-case";
import { currentWorldModel } from "../world-model/current-world-model";
import { cleanOutcome, recordResult } from "./record-result";

const WHY_NO_RESULT: Record<ActionState, string> = {
  held: "This action is still waiting for approval.",
  denied: "This action was denied, so it must not be performed.",
  queued: "The server performs this action, and records its result itself.",
  started: "The server performs this action, and records its result itself.",
  allowed: "This action already has its result.",
  finished: "This action already has its result.",
};

/** From an agent that performed an allowed action itself. */
export const reportResult = command({
  permission: "action:propose",
  input: z.object({
    id: identifierSchema,
    ok: z.boolean(),
    exitCode: z.int32().optional(),
    output: z.string().max(LIMITS.reportedOutputChars).optional(),
  }),
  output: verdictSchema,
  prepare: async ({ services, input: { ok, exitCode, output } }) =>
    cleanOutcome({ ok, exitCode, output }, await currentWorldModel(services, services.db)),
  async commit({ tx, actor, agents, input, prepared }) {
    const action = await findAction(tx.db, agents, input.id);
    if (!(await recordResult(tx, action, { outcome: prepared, from: "allowed", actorId: actor.id }))) {
      throw new RemitError("wrong_state", WHY_NO_RESULT[actionStateSchema.parse(action.state)]);
    }
    return { id: action.id };
  },
  respond: async ({ services: { db }, agents }, { id }) => viewAction(db, await findAction(db, agents, id)),
});
