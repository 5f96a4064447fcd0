import { hasEnded } from "../../engine/intent/lifecycle";
import type { PlanFault, PlanStatus } from "../../engine/plans/plan";
import type { Transaction } from "../../platform/writer/transaction";
import { counted } from "../audit/events/event-shape";
import { findIntent } from "../intents/intent-store";
import { announcePlan } from "../notifications/announce-plan";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { enqueue } from "../use-case/job";
import { currentWorldModel } from "../world-model/current-world-model";
import { CONCLUDE_RUNBOOK } from "./jobs";
import { addFindings, movePlan, type Plan, type PlanMove } from "./plan-store";
import { findLatestPlan, openRound } from "./rounds";

/** A person has said no to these, or chosen not to say yes. */
const DECIDED_BY_PEOPLE: readonly PlanFault[] = ["refused", "expired"];

/** The exact steps may hold secrets, and are kept no longer than they could run. */
export async function forgetExactSteps(tx: Transaction, planId: string): Promise<void> {
  await tx.db.planStep.updateMany({ where: { planId }, data: { sealed: null } });
}

export async function endPlan(tx: Transaction, plan: Plan, move: PlanMove): Promise<void> {
  const { id: planId, runbook } = plan;
  await movePlan(tx, plan, move);
  const unfinished = { planId, status: { in: ["pending", "ready"] } };
  await tx.db.planStep.updateMany({
    where: unfinished,
    data: { status: move.to === "failed" ? "blocked" : "cancelled" },
  });
  if (move.fault !== "step_failed") await forgetExactSteps(tx, planId);
  if (runbook !== null) enqueue(tx, CONCLUDE_RUNBOOK, { planId });
}

/** `at` is the status from which it goes on. */
export async function holdPlan(
  services: Services,
  tx: Transaction,
  plan: Plan,
  { at, fault, detail }: { at: PlanStatus; fault?: PlanFault; detail: string },
): Promise<void> {
  await movePlan(tx, plan, { to: "held", heldAt: at, fault, detail });
  await announcePlan(services, tx, plan);
}

/** Under roles it goes back to the architect, until the rounds are spent. Then, or with no roles, people are told. */
export async function failPlan(
  services: Services,
  tx: Transaction,
  plan: Plan,
  { fault, detail }: { fault: PlanFault; detail: string },
): Promise<void> {
  const intent = await findIntent(tx.db, {}, plan.intentId);
  const goesBack = intent.roles !== null && !hasEnded(intent.status) && !DECIDED_BY_PEOPLE.includes(fault);
  const { max_rounds: rounds } = (await currentWorldModel(services, tx.db)).document.plans;
  if (goesBack && plan.round >= rounds + plan.state.extraRounds) {
    const spent = `${detail} After ${counted(plan.round, "round")}, a person decides how to go on.`;
    return holdPlan(services, tx, plan, { at: plan.status, fault, detail: spent });
  }
  await endPlan(tx, plan, { to: "failed", fault, detail });
  if (goesBack) await openRound(tx, intent.id);
  else if (fault === "step_failed") await announcePlan(services, tx, plan);
}

/** For an intent with roles whose own checks have failed, although its plan was certified. */
export async function sendBack(
  services: Services,
  tx: Transaction,
  intentId: string,
  findings: string[],
): Promise<void> {
  if ((await findLatestPlan(tx.db, intentId))?.status !== "sealed") return;
  const plan = await openRound(tx, intentId);
  await addFindings(tx, plan, { actorId: SYSTEM }, findings);
  const { max_rounds: rounds } = (await currentWorldModel(services, tx.db)).document.plans;
  const detail =
    "The intent's own checks failed, and its rounds are spent, so a person decides how to go on.";
  if (plan.round > rounds + plan.state.extraRounds)
    await holdPlan(services, tx, plan, { at: "designing", detail });
}
