import type { Transaction } from "../../platform/writer/transaction";
import { closeApproval, findApproval, findPendingApprovals } from "../approvals/approval-store";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { handle } from "../use-case/job";
import type { Examination } from "./examine-action";
import { judgeAgain, releaseAction } from "./release-action";
import { examineAgain } from "./sealed-action";
import { findWaiting, RECONSIDER_HELD_ACTIONS } from "./waiters";

const NOW_GRANTED = "Its intent has since been granted all that the action needs.";

async function releaseIfGranted(
  services: Services,
  tx: Transaction,
  held: { approvalId: string; actionId: string; examination: Examination },
): Promise<void> {
  const { approvalId, actionId, examination } = held;
  const approval = await findApproval(tx.db, {}, approvalId);
  if (approval.status !== "pending" || (await findWaiting(tx, actionId)) !== "waiting") return;
  const action = await tx.db.action.findUniqueOrThrow({ where: { id: actionId } });
  const { judgement } = (await judgeAgain(services, tx, action, examination)).ruling;
  if (judgement.decision !== "allow" || judgement.wouldBe) return;
  await closeApproval(tx, approval, { status: "withdrawn", actorId: SYSTEM, reason: NOW_GRANTED });
  await releaseAction(services, tx, actionId, examination, { actorId: SYSTEM, message: NOW_GRANTED });
}

/** After a grant, releases the calls that wait for just that, so that nobody approves the same thing twice. */
export const reconsiderHeldActions = handle(RECONSIDER_HELD_ACTIONS, async (services, { intentId }) => {
  const { db } = services;
  for (const { id, actionId } of await findPendingApprovals(db, intentId)) {
    if (actionId === null || (await findWaiting({ db, now: services.now() }, actionId)) !== "waiting")
      continue;
    const examination = await examineAgain(services, actionId);
    if (!examination) continue;
    await services.writer.commit((tx) =>
      releaseIfGranted(services, tx, { approvalId: id, actionId, examination }),
    );
  }
});
