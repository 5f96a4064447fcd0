import type { Transaction } from "../../platform/writer/transaction";
import {
  closeApproval,
  findApproval,
  findPendingApprovals,
  type Approval,
} from "../approvals/approval-store";
import { lookUpNames } from "../identity/names";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { handle } from "../use-case/job";
import type { Examination } from "./examine-action";
import { refuseAction } from "./refuse-action";
import { releaseAction } from "./release-action";
import { examineAgain } from "./sealed-action";
import { readSituations, rule } from "./situation";
import { findWaiting, RECONSIDER_HELD_ACTIONS } from "./waiters";

const NOW_GRANTED = "Its intent has since been granted all that the action needs.";

interface Held {
  approvalId: string;
  actionId: string;
  examination: Examination;
}

async function reconsider(
  services: Services,
  tx: Transaction,
  held: Held,
  refused: Approval | undefined,
): Promise<void> {
  const { approvalId, actionId, examination } = held;
  const { intentId } = examination.site;
  const approval = await findApproval(tx.db, {}, approvalId);
  if (approval.status !== "pending" || (await findWaiting(tx, actionId)) !== "waiting") return;
  const situation = (await readSituations(services, tx, [intentId]))(intentId);
  const passesWith = (grants: typeof situation.grants): boolean =>
    rule(services, tx, { ...situation, mode: "enforce", grants }, examination).judgement.decision === "allow";

  if (passesWith(situation.grants)) {
    await closeApproval(tx, approval, { status: "withdrawn", actorId: SYSTEM, reason: NOW_GRANTED });
    return releaseAction(services, tx, actionId, examination, { actorId: SYSTEM, message: NOW_GRANTED });
  }
  if (refused?.subject.kind !== "intent") return;
  const expiresAt = approval.expiresAt.toISOString();
  const asked = refused.subject.structured.permissions.map((permission) => ({ ...permission, expiresAt }));
  if (!passesWith([...situation.grants, ...asked])) return;

  const actorId = refused.decidedBy ?? SYSTEM;
  const name = (await lookUpNames(tx.db, [actorId]))(actorId);
  const message = `${name} refused the request for this${refused.reason ? `: ${refused.reason}` : "."}`;
  await closeApproval(tx, approval, { status: "withdrawn", actorId, reason: message });
  await refuseAction(tx, actionId, actorId, { rule: "approval.rejected", message });
}

/** A request's answer is also the answer to the calls that wait for just that, so nobody decides one thing twice. */
export const reconsiderHeldActions = handle(
  RECONSIDER_HELD_ACTIONS,
  async (services, { intentId, refusedId }) => {
    const { db } = services;
    const refused = refusedId === undefined ? undefined : await findApproval(db, {}, refusedId);
    for (const { id, actionId } of await findPendingApprovals(db, intentId)) {
      if (actionId === null || (await findWaiting({ db, now: services.now() }, actionId)) !== "waiting")
        continue;
      const examination = await examineAgain(services, actionId);
      if (!examination) continue;
      await services.writer.commit((tx) =>
        reconsider(services, tx, { approvalId: id, actionId, examination }, refused),
      );
    }
  },
);
