// A whole agent that works on a handoff in a sandbox on its own machine. It is one action, around those of its hooks.
import { z } from "zod";
import { actionSchema } from "../../engine/action";
import { accessIn } from "../../engine/sandbox/plan-mounts";
import { identifierSchema, pathSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { observeChanges } from "../checkpoints/observe-changes";
import { recordChanges } from "../checkpoints/record-changes";
import { examineAction } from "../decisions/examine-action";
import { decideOne } from "../decisions/propose-action";
import { findAction, viewAction } from "../decisions/read-actions";
import { findPacedSite } from "../decisions/site";
import { verdictSchema } from "../decisions/verdict";
import { recordResult } from "../execution/record-result";
import { cleanReport, resultInput } from "../execution/report-result";
import { wakeStep } from "../plans/jobs";
import { isRunUnreported } from "../plans/step-actions";
import { changeStep, findStep } from "../plans/step-store";
import { command } from "../use-case/use-case";
import { assertStillOpen, claimHandoff, findOwnHandoff } from "./handoff-tie";
import { HANDOFF_RUN_LIMITS } from "./run-limits";

/** A step has one run at a time, so none begins while an earlier one has not reported. */
export const startHandoffRun = command({
  permission: "plan:take-part",
  input: z.object({ id: identifierSchema, action: actionSchema }),
  output: verdictSchema,
  async prepare(call) {
    const { services, agents, input } = call;
    const { intentId, tie } = await claimHandoff(call, { id: input.id, confined: true });
    const site = await findPacedSite(services, agents, intentId);
    return Object.assign(await examineAction(services, site, input.action, false), { handoff: tie });
  },
  async commit({ tx, ...call }) {
    const handoff = await findOwnHandoff(tx.db, call, call.input.id);
    assertStillOpen(handoff, tx.now);
    const { planId, position } = handoff;
    const step = position === null ? undefined : await findStep(tx.db, { planId, position });
    if (step && (await isRunUnreported(tx.db, step)))
      throw new RemitError(
        "wrong_state",
        "Another run of this step is under way, or ended without a report.",
      );
    const { id } = await decideOne(tx, call);
    if (step) await changeStep(tx, step, { runId: id });
    return { id };
  },
  respond: async (call, { id }) => viewAction(call, await findAction(call.services.db, call.agents, id)),
});

const mountSchema = z.object({ path: pathSchema, access: z.enum(["read", "write", "hidden"]) });

/** What changed where the engineer's sandbox could write is taken to be its doing. The handoff may have closed since. */
export const finishHandoffRun = command({
  permission: "plan:take-part",
  input: resultInput.extend({
    id: identifierSchema,
    actionId: identifierSchema,
    /** The sandbox's, within the workspace. */
    mounts: z.array(mountSchema).max(HANDOFF_RUN_LIMITS.reportedMounts),
  }),
  output: verdictSchema,
  async prepare(call) {
    const { services, agents, input } = call;
    const { intentId, planId, position } = await findOwnHandoff(services.db, call, input.id);
    const action = await findAction(services.db, agents, input.actionId);
    if (action.intentId !== intentId)
      throw new RemitError("wrong_state", "This action is of another intent.");
    const step = position === null ? undefined : await findStep(services.db, { planId, position });
    const access = accessIn(input);
    const couldChange =
      step?.state.runId === action.id ? (path: string): boolean => access(path) === "write" : undefined;
    const observation =
      action.state === "allowed" ? await observeChanges(services, action, couldChange) : undefined;
    return { action, step, observation, outcome: await cleanReport(call, action, input) };
  },
  async commit({ services, tx, actor, prepared: { action, step, observation, outcome } }) {
    if (!(await recordResult(tx, action, { outcome, from: "allowed", actorId: actor.id })))
      throw new RemitError("wrong_state", "This run was not allowed, or already has its result.");
    await recordChanges(services, tx, observation);
    if (step) wakeStep(tx, step);
    return { id: action.id };
  },
  respond: async (call, { id }) => viewAction(call, await findAction(call.services.db, call.agents, id)),
});
