// The ways in which a step that is under way stops going forward. Each is part of a commit.
import { backoffSeconds } from "../../engine/plans/failure";
import type { StepDefinition } from "../../engine/plans/plan";
import type { PlanPolicy } from "../../engine/plans/policy";
import type { WorldModel } from "../../engine/world-model/world-model";
import { newId } from "../../platform/ids";
import type { Transaction } from "../../platform/writer/transaction";
import { counted } from "../audit/events/event-shape";
import { secondsForAction } from "../leases/lease-for-action";
import { expiryAfter, extendLease, holderOf } from "../leases/leases";
import { announcePlan } from "../notifications/announce-plan";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { blockDependents, dispatch, releaseDependents, workingStatus } from "./dispatch";
import { wakeStep } from "./jobs";
import { addFindings, type Plan } from "./plan-store";
import { announceStep, moveStep } from "./step-events";
import { changeStep, type Failure, type Step, type StepState, type Wait } from "./step-store";

/** A step inside a commit. */
export interface StepWork {
  services: Services;
  tx: Transaction;
  plan: Plan;
  step: Step;
  definition: StepDefinition;
  worldModel: WorldModel;
}

export const policyOf = ({ worldModel }: StepWork): PlanPolicy => worldModel.document.plans;

export const restoringOf = (actionIds: string[]): StepState["restoring"] => ({
  rollbackId: newId(),
  actionIds,
});

export async function endStep(
  { services, tx, plan, step }: Pick<StepWork, "services" | "tx" | "plan" | "step">,
  status: "done" | "skipped" | "failed" | "cancelled",
): Promise<void> {
  const { failure, leftovers } = step.state;
  const detail = status === "failed" ? [failure?.detail, ...leftovers].join(" ") : undefined;
  announceStep(tx, plan.intentId, step, {
    to: status,
    detail,
    failure: status === "failed" ? failure : undefined,
  });
  await changeStep(tx, step, { status, wait: undefined, token: undefined, endedAt: tx.now.toISOString() });
  await tx.db.lease.deleteMany({ where: { holder: holderOf(step) } });
  if (status === "done" || status === "skipped") await releaseDependents(tx, step);
  if (status === "failed") {
    await blockDependents(tx, step);
    const output = failure?.output ? `\nIts output ended:\n${failure.output}` : "";
    await addFindings(tx, plan, { actorId: SYSTEM }, [
      `Step “${step.outline.id}” failed. ${detail}${output}`,
    ]);
  }
  await dispatch(services, tx, plan);
}

/** It keeps what it owns, so that nobody builds on a half-made change, but under a new token and out of the queue. */
export async function holdStep(
  work: StepWork,
  failure: Failure,
  changes: Partial<StepState> = {},
): Promise<void> {
  const { services, tx, plan, step } = work;
  if (plan.status === "cancelling") {
    await changeStep(tx, step, { failure, leftovers: [...step.state.leftovers, "It is left as it is."] });
    return endStep(work, "cancelled");
  }
  const token = announceStep(tx, plan.intentId, step, { to: "held", failure, detail: failure.detail });
  await changeStep(tx, step, { ...changes, status: "held", failure, token, wait: undefined });
  await tx.db.lease.updateMany({
    where: { holder: holderOf(step) },
    data: {
      token,
      resources: JSON.stringify(step.outline.claims),
      expiresAt: expiryAfter(tx, policyOf(work).hold_seconds),
    },
  });
  await announcePlan(services, tx, plan);
  await dispatch(services, tx, plan);
}

/**
 * Makes its lease last for its next action and `moreSeconds`. One that has expired is taken anew, under a new token, if
 * nobody has had any of it since. Otherwise the step is held, and this gives false.
 */
export async function keepLease(work: StepWork, moreSeconds = 0): Promise<boolean> {
  const { tx, plan, step, worldModel } = work;
  const holder = holderOf(step);
  const lease = await tx.db.lease.findUnique({ where: { holder } });
  if (!lease) {
    const detail = "Its lease expired and passed to another, which may have changed what it owns.";
    await holdStep(work, { class: "ambiguous", detail });
    return false;
  }
  if (lease.expiresAt <= tx.now.getTime()) {
    const detail = "Its earlier lease had expired.";
    const token = announceStep(tx, plan.intentId, step, { to: workingStatus(step.state), detail });
    await tx.db.lease.updateMany({ where: { holder }, data: { token } });
    await changeStep(tx, step, { token });
  }
  await extendLease(tx, holder, secondsForAction(worldModel) + moreSeconds);
  return true;
}

export async function waitUntil(
  work: StepWork,
  wait: Wait & { until: string },
  changes: Partial<StepState> = {},
): Promise<void> {
  const { tx, plan, step } = work;
  const until = new Date(wait.until);
  if (!(await keepLease(work, (until.getTime() - tx.now.getTime()) / 1000))) return;
  await moveStep(tx, plan.intentId, step, { ...changes, status: "retrying", wait });
  wakeStep(tx, step, until);
}

/**
 * Undoes the attempt, if it has begun anything, and then ends the step. Once all its actions have run, its own undo is
 * due even if they seemed only to read: their author knows better.
 */
export async function undoStep(
  work: StepWork,
  endsAs: "failed" | "cancelled",
  failure?: Failure,
): Promise<void> {
  const { tx, plan, step, definition } = work;
  const isOwnUndoDue = step.state.part === "check" && Boolean(definition.undo?.length);
  if (!(step.state.hasActed === true || isOwnUndoDue) || plan.state.leavesSteps) {
    await changeStep(tx, step, { failure, leftovers: step.state.hasActed ? ["It was not undone."] : [] });
    return endStep(work, endsAs);
  }
  const fresh = { part: "undo", index: 0, restarts: 0, wait: undefined, restoring: undefined } as const;
  await moveStep(tx, plan.intentId, step, { ...fresh, status: "undoing", endsAs, failure });
}

/** `redone` is an action whose changes must be put back before it is tried again. */
export async function handleFailure(work: StepWork, failure: Failure, redone?: string): Promise<void> {
  const { tx, step } = work;
  const { restarts, part, index, leftovers } = step.state;
  const policy = policyOf(work);
  const restoring = redone === undefined ? undefined : restoringOf([redone]);
  if (failure.class === "ambiguous") return holdStep(work, failure, { restoring });

  if (failure.class === "recoverable" && restarts < policy.restart_limit) {
    const seconds = backoffSeconds(policy, restarts);
    const detail = `${failure.detail} Retry ${restarts + 1} of ${policy.restart_limit} comes after ${seconds} s.`;
    const wait = {
      for: "backoff",
      detail,
      until: new Date(tx.now.getTime() + seconds * 1000).toISOString(),
    } as const;
    // While it is undone, the failure to keep is the one for which it is undone.
    return waitUntil(work, wait, { restoring, restarts: restarts + 1, ...(part !== "undo" && { failure }) });
  }
  const tries = failure.class === "recoverable" ? ` It was tried ${counted(restarts + 1, "time")}.` : "";
  const detail = failure.detail + tries;
  if (part !== "undo") return undoStep(work, "failed", { ...failure, class: "fatal", detail });
  await changeStep(tx, step, { index: index + 1, restarts: 0, leftovers: [...leftovers, detail] });
}
