import type { Transaction } from "../../platform/writer/transaction";
import { findOpenApproval, type Approval } from "../approvals/approval-store";
import type { EventBody } from "../audit/event-types";
import { recordEvent } from "../audit/record-event";
import { announce } from "../notifications/announce";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { handle } from "../use-case/job";
import { findDeciders } from "./deciders";
import { ESCALATE_APPROVAL, ROUTE_APPROVAL } from "./start-routing";

async function escalate(
  services: Services,
  tx: Transaction,
  approval: Approval,
  cause: EventBody<"approval.escalated">["facts"]["cause"],
): Promise<void> {
  const { id, intentId, teamId } = approval;
  const escalation = { escalatedAt: tx.now, escalationCause: cause };
  await tx.db.approval.updateMany({ where: { id }, data: escalation });
  recordEvent(tx, {
    type: "approval.escalated",
    actorId: SYSTEM,
    intentId,
    facts: { approvalId: id, teamId, cause },
  });
  const { everyone } = await findDeciders(tx.db, approval);
  await announce(services, tx, approval, {
    occasion: "escalation",
    isAlsoNew: cause === "team_cannot_decide",
    deciderIds: everyone,
  });
}

/** Tells the team of a new approval. One that the team could never approve does not wait for it. */
export const routeApproval = handle(ROUTE_APPROVAL, (services, { approvalId }) =>
  services.writer.commit(async (tx) => {
    const approval = await findOpenApproval(tx.db, approvalId, tx.now);
    if (!approval || approval.escalationCause === "team_cannot_decide") return;
    const { inTeam, approvalsNeeded } = await findDeciders(tx.db, approval);
    if (approval.teamId !== null && approval.escalatedAt === null && inTeam.length < approvalsNeeded) {
      return escalate(services, tx, approval, "team_cannot_decide");
    }
    await announce(services, tx, approval, { occasion: "request", deciderIds: inTeam });
  }),
);

/** An approval escalates once, and never after it has closed. */
export const escalateApproval = handle(ESCALATE_APPROVAL, (services, { approvalId }) =>
  services.writer.commit(async (tx) => {
    const approval = await findOpenApproval(tx.db, approvalId, tx.now);
    if (approval?.escalatedAt === null) await escalate(services, tx, approval, "unanswered");
  }),
);
