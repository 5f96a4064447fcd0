import { shapeOf, type Roles } from "../../engine/plans/roles";
import { newId } from "../../platform/ids";
import type { Transaction } from "../../platform/writer/transaction";
import { openApproval } from "../approvals/approval-store";
import { rolesOf, type Intent } from "../intents/intent-store";
import { openHandoff, type HandoffKind } from "../roles/handoff-store";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { enqueue } from "../use-case/job";
import { currentWorldModel } from "../world-model/current-world-model";
import { dispatch, readySteps } from "./dispatch";
import { failPlan } from "./end-plan";
import { ADVANCE_PLAN } from "./jobs";
import { addFindings, changePlan, designOf, movePlan, type Plan } from "./plan-store";

const STATUS_DURING = {
  design: "designing",
  review: "in_review",
  release: "in_review",
  verify: "verifying",
} as const;

/** Has the plan wait for the agent in a role. */
export async function handOver(
  services: Services,
  tx: Transaction,
  plan: Plan,
  { kind, roles }: { kind: Exclude<HandoffKind, "implement">; roles: Roles },
): Promise<void> {
  const seconds = (await currentWorldModel(services, tx.db)).document.plans.handoff_seconds;
  if (plan.status !== STATUS_DURING[kind]) await movePlan(tx, plan, { to: STATUS_DURING[kind] });
  const handoffId = await openHandoff(
    tx,
    { intentId: plan.intentId, planId: plan.id, kind },
    { roles, seconds },
  );
  await changePlan(tx, plan, { handoffId });
}

export async function startPlan(services: Services, tx: Transaction, plan: Plan): Promise<void> {
  await movePlan(tx, plan, { to: "running" });
  await readySteps(tx, plan.id);
  await dispatch(services, tx, plan);
}

async function askPeople(services: Services, tx: Transaction, plan: Plan, intent: Intent): Promise<void> {
  const { hash: planHash, title, impact, requesterId } = designOf(plan);
  const { id: planId, runbook } = plan;
  plan.approvalId = newId();
  await tx.db.plan.updateMany({ where: { id: planId }, data: { approvalId: plan.approvalId } });
  await movePlan(tx, plan, { to: "approval_pending" });
  await openApproval(tx, {
    id: plan.approvalId,
    agentId: intent.agentId,
    intentId: intent.id,
    subject: {
      kind: "plan",
      planId,
      planHash,
      title,
      impact,
      runbook: runbook ?? undefined,
      workspace: intent.realWorkspace,
    },
    riskLevel: impact.riskLevel,
    requesterId,
    worldModel: await currentWorldModel(services, tx.db),
  });
  // The intent may have been granted more since the plan was judged.
  enqueue(tx, ADVANCE_PLAN, { planId });
}

/**
 * Takes a plan that has not run to its next gate. The agents come first, so that a person sees what they agreed on, and
 * no word of theirs stands in for that person's.
 */
export async function routePlan(
  services: Services,
  tx: Transaction,
  plan: Plan,
  intent: Intent,
): Promise<void> {
  const { decision, denials, counts } = designOf(plan).impact;
  if (decision === "deny") {
    const findings = denials.map(
      ({ stepId, action, reasons }) => `Step “${stepId}” may not ${action}. ${reasons.join(" ")}`,
    );
    await addFindings(tx, plan, { actorId: SYSTEM }, findings);
    const more = counts.denials > 1 ? ` ${counts.denials - 1} more of its actions would be denied too.` : "";
    return failPlan(services, tx, plan, {
      fault: "denied",
      detail: `${findings[0]}${more} Nothing was run.`,
    });
  }
  const roles = rolesOf(intent);
  const { review, release } = plan.state.passes;
  if (roles && !review) return handOver(services, tx, plan, { kind: "review", roles });
  if (roles && !release && shapeOf(roles) === "coordinated")
    return handOver(services, tx, plan, { kind: "release", roles });
  return decision === "ask" ? askPeople(services, tx, plan, intent) : startPlan(services, tx, plan);
}
