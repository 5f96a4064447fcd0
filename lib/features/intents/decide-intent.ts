import { RemitError } from "../../platform/errors";
import { alreadyDecided, findPendingApprovals, toApproval, WITH_VOTES } from "../approvals/approval-store";
import { castVote, standingFor } from "../approvals/cast-vote";
import { approvalInput } from "../approvals/decide-approval";
import { command } from "../use-case/use-case";
import { endIntent } from "./end-intent";
import { findIntent } from "./intent-store";
import { intentViewSchema, respondWithIntent } from "./intent-view";
import { illegalMove } from "./move-intent";
import { intentWithReasonInput, submitDraft } from "./submit-intent";

/** Votes for the intent's oldest waiting request. A draft is submitted first. */
export const approveIntent = command({
  permission: "approval:decide",
  input: approvalInput,
  output: intentViewSchema,
  async commit({ services, tx, actor, agents, input }) {
    const intent = await findIntent(tx.db, agents, input.id);
    const wasDraft = intent.status === "draft";
    if (wasDraft) await submitDraft(services, tx, intent, { actorId: actor.id });

    const waiting = (await findPendingApprovals(tx.db, intent.id)).find(({ kind }) => kind === "intent");
    if (waiting) {
      await castVote(services, tx, waiting, { ...input, actor, decision: "approve" });
    } else if (!wasDraft) {
      const where = { intentId: intent.id, kind: "intent" };
      const last = await tx.db.approval.findFirst({ where, orderBy: { id: "desc" }, include: WITH_VOTES });
      throw last ? await alreadyDecided(tx.db, toApproval(last)) : illegalMove(intent.status, "approved");
    } else if (intent.status === "rejected") {
      const message = `The world model rejects ${intent.riskLevel} risks, so nobody can approve this draft.`;
      throw new RemitError("invalid_transition", message);
    } else if (input.narrow) {
      throw new RemitError(
        "wrong_state",
        "This draft needs no approval, so there is nothing to narrow. Edit it instead.",
      );
    }
    return { id: intent.id };
  },
  respond: respondWithIntent,
});

/** Declines an intent that has not been approved, or stops one that has. */
export const rejectIntent = command({
  permission: "intent:stop",
  input: intentWithReasonInput,
  output: intentViewSchema,
  async commit({ services, tx, actor, agents, input: { id, reason } }) {
    const intent = await findIntent(tx.db, agents, id);
    const waiting = await findPendingApprovals(tx.db, intent.id);
    const opening = waiting.find(({ subject }) => subject.kind === "intent" && subject.opening);
    if (opening && (await standingFor(tx.db, actor, opening)).mayReject) {
      await castVote(services, tx, opening, { actor, decision: "reject", reason });
    } else {
      const endReason = intent.approvedAt ? "interrupted" : "declined";
      await endIntent(tx, intent, { to: "rejected", endReason, actorId: actor.id, reason });
    }
    return { id: intent.id };
  },
  respond: respondWithIntent,
});
