import type { z } from "zod";
import { CHECK_LIMITS } from "../../engine/intent/check-limits";
import { canComplete, type EndReason } from "../../engine/intent/lifecycle";
import { LIMITS } from "../../engine/limits";
import { requiredText } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { findPendingApprovals, type Approval } from "../approvals/approval-store";
import { awaitChecks } from "../checks/await-checks";
import { whyUnfinished } from "../plans/plans-of-intent";
import { command, type UseCase } from "../use-case/use-case";
import { endIntent, wrapUpIntent } from "./end-intent";
import { findIntent } from "./intent-store";
import { intentViewSchema, respondWithIntent } from "./intent-view";
import { illegalMove } from "./move-intent";
import { assertMayHandleDraft, intentWithReasonInput } from "./submit-intent";

/** Answers `completed`, or `verifying` if a check has failed, waits for a person or takes a while. */
export const completeIntent = command({
  permission: "intent:finish",
  input: intentWithReasonInput,
  output: intentViewSchema,
  async commit({ tx, actor, agents, input }) {
    const intent = await findIntent(tx.db, agents, input.id);
    if (intent.session.haltedAt && actor.role === "agent") {
      throw new RemitError(
        "wrong_state",
        "This agent session is halted, so only a person can complete its work.",
      );
    }
    if (!canComplete(intent)) throw illegalMove(intent.status, "completed");
    // Ending the intent would withdraw the request, and its checks would never count.
    const bringsChecks = ({ subject }: Approval): boolean =>
      subject.kind === "intent" && (subject.structured.checks?.length ?? 0) > 0;
    if (actor.role === "agent" && (await findPendingApprovals(tx.db, intent.id)).some(bringsChecks))
      throw new RemitError(
        "wrong_state",
        "A follow-up that adds checks still waits for a person. Complete the intent once that is decided.",
      );
    const isPerson = actor.role !== "agent";
    const unfinished = await whyUnfinished(tx.db, intent, isPerson);
    if (unfinished) throw new RemitError("wrong_state", unfinished);
    await wrapUpIntent(tx, intent, { actorId: actor.id, reason: input.reason, isPerson });
    return { id: intent.id };
  },
  respond: (call, { id }) =>
    awaitChecks(call, id, { seconds: CHECK_LIMITS.completeWaitSeconds, evenForPerson: false }),
});

function endingAs(
  endReason: EndReason,
): UseCase<typeof intentWithReasonInput, z.output<typeof intentViewSchema>> {
  return command({
    permission: "intent:finish",
    input: intentWithReasonInput,
    output: intentViewSchema,
    async commit({ tx, actor, agents, input: { id, reason } }) {
      const intent = await findIntent(tx.db, agents, id);
      if (intent.status === "draft") assertMayHandleDraft(actor, intent);
      await endIntent(tx, intent, { to: "rejected", endReason, actorId: actor.id, reason });
      return { id: intent.id };
    },
    respond: respondWithIntent,
  });
}

/** Gives the work up as failed. */
export const failIntent = endingAs("failed");

/** Ends work that is no longer wanted, which cancels its plans. It reports no failure. */
export const cancelIntent = endingAs("interrupted");

/** Records that the agent went beyond the intent, even if that only comes to light after its end. */
export const reportViolation = command({
  permission: "intent:overrule",
  input: intentWithReasonInput.extend({ reason: requiredText(LIMITS.reasonChars).trim() }),
  output: intentViewSchema,
  async commit({ tx, actor, agents, input: { id, reason } }) {
    const intent = await findIntent(tx.db, agents, id);
    await endIntent(tx, intent, { to: "violated", actorId: actor.id, reason });
    return { id: intent.id };
  },
  respond: respondWithIntent,
});
