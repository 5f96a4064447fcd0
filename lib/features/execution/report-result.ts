import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { readsSecret } from "../../engine/policy/judgement";
import { identifierSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { findAction, viewAction } from "../decisions/read-actions";
import { actionStateSchema, readVerdictEvents, verdictSchema, type ActionState } from "../decisions/verdict";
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
  async prepare({ services, agents, input: { id, ok, exitCode, output } }) {
    const { db } = services;
    const action = await findAction(db, agents, id);
    const { content } = (await readVerdictEvents(db, [action]))(action);
    return cleanOutcome(
      { ok, exitCode, output },
      await currentWorldModel(services, db),
      readsSecret(content),
    );
  },
  async commit({ tx, actor, agents, input, prepared }) {
    const action = await findAction(tx.db, agents, input.id);
    if (!(await recordResult(tx, action, { outcome: prepared, from: "allowed", actorId: actor.id }))) {
      throw new RemitError("wrong_state", WHY_NO_RESULT[actionStateSchema.parse(action.state)]);
    }
    return { id: action.id };
  },
  respond: async (call, { id }) => viewAction(call, await findAction(call.services.db, call.agents, id)),
});
