import { z } from "zod";
import { hasEnded } from "../../engine/intent/lifecycle";
import { isActive, stepStatusSchema } from "../../engine/plans/plan";
import {
  AGENT_ROLES,
  agentRoleSchema,
  requiredShape,
  shapeOf,
  shapeSchema,
  SUGGESTED_SHAPE,
} from "../../engine/plans/roles";
import { stagesOf, stageViewSchema } from "../../engine/plans/stages";
import { identifierSchema } from "../../engine/text";
import type { Db } from "../../platform/database/client";
import { counted } from "../audit/events/event-shape";
import { lookUpNames } from "../identity/names";
import { findSharedIntent, rolesOf } from "../intents/intent-store";
import { agentsIn } from "../roles/cast";
import { query, type Call } from "../use-case/use-case";
import { currentWorldModel } from "../world-model/current-world-model";
import { plansOf, type Plan } from "./plan-store";
import { planSummarySchema, toPlanSummaries, type PlanSummary } from "./plan-view";
import { readSummaries } from "./step-store";

export const workViewSchema = z.object({
  intentId: z.string(),
  /** The shape that it has, the one that suits its risk, and the least that the world model lets change anything. */
  shape: shapeSchema,
  suggestedShape: shapeSchema,
  requiredShape: shapeSchema,
  roles: z.array(z.object({ role: agentRoleSchema, agentId: z.string(), agentName: z.string() })),
  stages: z.array(stageViewSchema),
  /** Oldest first. */
  plans: z.array(planSummarySchema),
  /** Once it has ended, if it had a plan: sentences on how the work went. */
  reflection: z.array(z.string()),
});
export type WorkView = z.infer<typeof workViewSchema>;

async function reflectOn(db: Db, plans: readonly Plan[]): Promise<string[]> {
  const steps = [];
  for (const { id } of plans) steps.push(...(await readSummaries(db, id)));
  const ran = steps.filter(({ state }) => state.startedAt !== undefined);
  const clean = ran.filter(
    ({ status, state }) => status === "done" && state.attempt === 1 && state.restarts === 0,
  );
  const findings = plans.flatMap(({ state }) => state.findings.filter(({ role }) => role !== undefined));
  const skipped = ran.filter(({ status }) => status === "skipped");
  const sealed = plans.filter(({ status }) => status === "sealed");
  return [
    `${sealed.length} of ${counted(plans.length, "plan")} ended sealed.`,
    ...(ran.length > 0
      ? [`${clean.length} of the ${counted(ran.length, "step")} that ran passed at the first try.`]
      : []),
    ...(findings.length > 0 ? [`The agents reported ${counted(findings.length, "finding")}.`] : []),
    ...(skipped.length > 0 ? [`A person skipped ${counted(skipped.length, "step")}.`] : []),
    ...ran
      .flatMap(({ outline, state }) => state.leftovers.map((left) => `“${outline.id}”: ${left}`))
      .slice(0, 10),
  ];
}

function isOnlyChecking({ progress }: PlanSummary): boolean {
  const active = stepStatusSchema.options.filter((status) => isActive(status) && progress[status]);
  return active.length === 1 && active[0] === "checking";
}

export async function viewWork(
  { services, agents }: Call<unknown>,
  { id }: { id: string },
): Promise<WorkView> {
  const { db } = services;
  const intent = await findSharedIntent(db, agents, id);
  const { id: intentId, status, hasActed, structured } = intent;
  const roles = rolesOf(intent);
  const nameOf = await lookUpNames(db, roles ? agentsIn(roles) : []);
  const stored = await plansOf(db, intentId);
  const plans = await toPlanSummaries(db, stored);
  const { require_roles: risks } = (await currentWorldModel(services, db)).document.plans;
  const stages = stagesOf({
    status,
    hasActed,
    // Remit sees nothing of what a remote agent changes.
    hasChanged: intent.agent.location === "local" ? (intent.changedFiles ?? 0) > 0 : hasActed,
    hasChecks: intent.checks !== null,
    isRecovering:
      intent.rollbackId !== null ||
      intent.session.haltedAt !== null ||
      plans.some(({ progress }) => (progress.undoing ?? progress.retrying) !== undefined),
    hasRecovered: (await db.rollback.count({ where: { intentId } })) > 0,
    plans: plans.map((plan, index) => ({
      status: plan.status,
      hasRun: stored[index]?.state.ranAt !== undefined,
      isChecking: isOnlyChecking(plan),
    })),
  });
  return {
    intentId,
    shape: shapeOf(roles),
    suggestedShape: SUGGESTED_SHAPE[structured.riskLevel],
    requiredShape: requiredShape(risks, structured.riskLevel),
    roles: AGENT_ROLES.flatMap((role) => {
      const agentId = roles?.[role];
      return agentId === undefined ? [] : { role, agentId, agentName: nameOf(agentId) };
    }),
    stages,
    plans,
    reflection: hasEnded(status) && plans.length > 0 ? await reflectOn(db, stored) : [],
  };
}

export const getWork = query({
  permission: "intent:read",
  input: z.object({ id: identifierSchema }),
  output: workViewSchema,
  read: (call) => viewWork(call, call.input),
});
