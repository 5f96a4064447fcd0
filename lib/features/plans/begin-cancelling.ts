import { ACTIVE_STEP_STATUSES, isOpen } from "../../engine/plans/plan";
import type { Transaction } from "../../platform/writer/transaction";
import { closeApproval, findPendingApprovals } from "../approvals/approval-store";
import { recordEvent } from "../audit/record-event";
import { refuseAction } from "../decisions/refuse-action";
import { holderOf, releaseLease } from "../leases/leases";
import { withdrawHandoffs } from "../roles/handoff-store";
import { enqueue } from "../use-case/job";
import { ADVANCE_PLAN, wakeStep } from "./jobs";
import { changePlan, movePlan, plansOf, type Plan } from "./plan-store";
import { changeStep, readSummaries, type StepSummary } from "./step-store";

const MESSAGE = "Its plan was cancelled.";

export interface Cancellation {
  actorId: string;
  reason: string | undefined;
  /** Steps that are under way are stopped, but not undone. */
  leavesSteps: boolean;
}

/** Refuses what has not begun, and gives the ids of what has. An undoing goes on, unless the steps are to be left. */
async function stopActions(
  tx: Transaction,
  plan: Plan,
  steps: readonly StepSummary[],
  { actorId, leavesSteps }: Cancellation,
): Promise<string[]> {
  const links = await tx.db.stepAction.findMany({
    where: {
      planId: plan.id,
      position: { in: steps.map(({ position }) => position) },
      part: leavesSteps ? {} : { not: "undo" },
    },
  });
  const ids = links.map(({ actionId }) => actionId);
  for (const approval of await findPendingApprovals(tx.db, plan.intentId)) {
    if (approval.id === plan.approvalId || ids.includes(approval.actionId ?? ""))
      await closeApproval(tx, approval, { status: "withdrawn", actorId, reason: MESSAGE });
  }
  const actions = await tx.db.action.findMany({
    where: { id: { in: ids }, state: { in: ["held", "queued", "started"] } },
  });
  for (const { id, state } of actions)
    if (state !== "started")
      await refuseAction(tx, id, actorId, { rule: "plan.cancelled", message: MESSAGE });
  return actions.flatMap(({ id, state }) => (state === "started" ? id : []));
}

/** From here on no step starts. The plan is `cancelled` once those that were under way have ended. */
export async function beginCancelling(
  tx: Transaction,
  plan: Plan,
  cancellation: Cancellation,
): Promise<void> {
  const { actorId, reason, leavesSteps } = cancellation;
  const { id: planId, intentId } = plan;
  await changePlan(tx, plan, { leavesSteps });
  await movePlan(tx, plan, { to: "cancelling", detail: reason });
  const steps = await readSummaries(tx.db, planId, [...ACTIVE_STEP_STATUSES, "ready", "held"]);
  const stopped = await stopActions(
    tx,
    plan,
    steps.filter(({ state }) => state.startedAt !== undefined),
    cancellation,
  );
  recordEvent(tx, {
    type: "plan.cancelled",
    actorId,
    intentId,
    facts: { planId, stopped },
    content: { reason },
  });
  await withdrawHandoffs(tx, planId);
  for (const step of steps) {
    if (step.status === "ready" && step.state.startedAt === undefined) continue;
    if (!["ready", "waiting", "held"].includes(step.status)) {
      wakeStep(tx, step);
      continue;
    }
    // Nobody knows how far a held step got, so its undo might do harm.
    const leftovers = step.state.hasActed || step.state.restoring ? ["It is left as it is."] : [];
    await changeStep(tx, step, { status: "cancelled", wait: undefined, token: undefined, leftovers });
    await releaseLease(tx, holderOf(step));
  }
  enqueue(tx, ADVANCE_PLAN, { planId });
}

/** For when the intent itself is being undone. */
export async function cancelPlansOf(
  tx: Transaction,
  intentId: string,
  by: { actorId: string; reason: string },
): Promise<void> {
  for (const plan of await plansOf(tx.db, intentId))
    if (isOpen(plan.status) && !plan.state.leavesSteps)
      await beginCancelling(tx, plan, { ...by, leavesSteps: true });
}
