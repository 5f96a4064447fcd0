import type { Transaction } from "../../platform/writer/transaction";
import { closeApproval, findPendingApprovals } from "../approvals/approval-store";
import { recordEvent } from "../audit/record-event";
import { refuseAction } from "../decisions/refuse-action";
import { SYSTEM } from "../use-case/actor";
import { saveVerification, type CheckResult, type Verification } from "./verification";

const skipUnfinished = (result: CheckResult): CheckResult =>
  result.state === "passed" || result.state === "failed" ? result : { ...result, state: "skipped" };

/** Ends the attempt: as failed if there is a `reason`. Nobody is left to approve a check that no longer counts. */
export async function closeVerification(
  tx: Transaction,
  attempt: Verification,
  reason: string | undefined,
): Promise<void> {
  const { id, intentId, checks } = attempt;
  for (const approval of await findPendingApprovals(tx.db, intentId)) {
    const { actionId } = approval;
    if (!actionId || !checks.some((result) => result.actionId === actionId)) continue;
    await closeApproval(tx, approval, { status: "withdrawn", actorId: SYSTEM });
    const message = `This check is no longer needed. ${reason}`;
    await refuseAction(tx, actionId, SYSTEM, { rule: "approval.withdrawn", message });
  }
  const verified = reason === undefined;
  const state = verified ? "verified" : "failed";
  await saveVerification(tx, { ...attempt, state, reason, checks: checks.map(skipUnfinished) });
  const facts = { verificationId: id, verified };
  recordEvent(tx, { type: "verification.finished", actorId: SYSTEM, intentId, facts, content: { reason } });
}
