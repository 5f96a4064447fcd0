import type { Transaction } from "../../platform/writer/transaction";
import { closeApproval, findPendingApprovals } from "../approvals/approval-store";
import { refuseAction } from "../decisions/refuse-action";
import type { Intent } from "./intent-store";
import { moveIntent, type Move } from "./move-intent";

/** Moves to an end state and withdraws the open approvals, which denies the actions that they held. */
export async function endIntent(tx: Transaction, intent: Intent, move: Move): Promise<void> {
  const { actorId } = move;
  await moveIntent(tx, intent, move);
  for (const approval of await findPendingApprovals(tx.db, intent.id)) {
    await closeApproval(tx, approval, { status: "withdrawn", actorId });
    if (approval.actionId) {
      const message = `The intent ended as ${move.to} before anyone approved this action.`;
      await refuseAction(tx, approval.actionId, actorId, { rule: "approval.withdrawn", message });
    }
  }
}
