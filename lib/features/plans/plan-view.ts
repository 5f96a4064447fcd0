import { z } from "zod";
import { impactSchema } from "../../engine/plans/impact";
import { planFaultSchema, planStatusSchema, stepStatusSchema } from "../../engine/plans/plan";
import { describeResource, RISKY_QUEUE } from "../../engine/plans/resources";
import { riskLevelSchema } from "../../engine/risk";
import type { Db } from "../../platform/database/client";
import { lookUpNames } from "../identity/names";
import { findIntent, rolesOf } from "../intents/intent-store";
import { holderOf, readLeases, type Lease } from "../leases/leases";
import { agentsIn } from "../roles/cast";
import { toHandoff } from "../roles/handoff-store";
import { handoffSummarySchema, toHandoffSummary } from "../roles/handoff-summary";
import { SYSTEM } from "../use-case/actor";
import type { Call } from "../use-case/use-case";
import { findingSchema, findPlan, GATES, passSchema, type Plan } from "./plan-store";
import { failureSchema, readSteps, readSummaries, shownOf, waitSchema, type StepSummary } from "./step-store";

const optionalText = z.string().optional();

export const planSummarySchema = z.object({
  id: z.string(),
  status: planStatusSchema,
  intentId: z.string(),
  intentRef: z.string(),
  agentName: z.string(),
  /** Its own, or else what its intent is for. */
  title: z.string(),
  runbook: optionalText,
  round: z.number(),
  riskLevel: riskLevelSchema.optional(),
  /** Why it failed, or would have but for its rounds being spent. */
  fault: planFaultSchema.optional(),
  /** Why it is held, failed or was cancelled. */
  detail: optionalText,
  /** While it is held as a whole, and not for a step: the status that it was in. */
  heldAt: planStatusSchema.optional(),
  approvalId: optionalText,
  /** How many of its steps have each status. */
  progress: z.partialRecord(stepStatusSchema, z.number()),
  createdAt: z.string(),
  endedAt: optionalText,
});
export type PlanSummary = z.infer<typeof planSummarySchema>;

export const stepViewSchema = z.object({
  id: z.string(),
  status: stepStatusSchema,
  position: z.number(),
  title: optionalText,
  needs: z.array(z.string()),
  /** All that its lease is on, relative to the workspace. */
  owns: z.array(z.string()),
  /** Who applies it: the engineer, or Remit. */
  ownerName: z.string(),
  /** The engineer chooses its actions. */
  isTask: z.boolean(),
  risky: z.boolean(),
  host: z.boolean(),
  /** A command of it runs with no sandbox: it declares `host`, or the server has none. */
  unsandboxed: z.boolean(),
  attempt: z.number(),
  restarts: z.number(),
  lease: z.object({ token: z.number(), expiresAt: z.string(), hasQueue: z.boolean() }).optional(),
  wait: waitSchema.optional(),
  /** The action that is under way. */
  actionId: optionalText,
  failure: failureSchema.optional(),
  /** Sentences on what its undoing left standing. */
  leftovers: z.array(z.string()),
  skipped: z.object({ byName: z.string(), reason: z.string() }).optional(),
  startedAt: optionalText,
  endedAt: optionalText,
});
export type StepView = z.infer<typeof stepViewSchema>;

export const planViewSchema = planSummarySchema.extend({
  why: optionalText,
  workspace: z.string(),
  hasRoles: z.boolean(),
  /** These four are absent while it is being designed. */
  authorId: optionalText,
  authorName: optionalText,
  hash: optionalText,
  impact: impactSchema.optional(),
  steps: z.array(stepViewSchema),
  passes: z.partialRecord(z.enum(GATES), passSchema.extend({ byName: z.string() })),
  findings: z.array(findingSchema.extend({ byName: z.string() })),
  /** Oldest first. */
  handoffs: z.array(handoffSummarySchema),
});
export type PlanView = z.infer<typeof planViewSchema>;

export async function toPlanSummaries(db: Db, plans: readonly Plan[]): Promise<PlanSummary[]> {
  const counts = await db.planStep.groupBy({
    by: ["planId", "status"],
    where: { planId: { in: plans.map(({ id }) => id) } },
    _count: true,
  });
  const summaries: PlanSummary[] = [];
  for (const {
    id,
    status,
    intentId,
    runbook,
    round,
    approvalId,
    design,
    state,
    createdAt,
    endedAt,
  } of plans) {
    const { ref, agent, structured } = await findIntent(db, {}, intentId);
    summaries.push({
      id,
      status,
      intentId,
      intentRef: ref,
      agentName: agent.name,
      title: design?.title ?? structured.what,
      runbook: runbook ?? undefined,
      round,
      riskLevel: design?.impact.riskLevel,
      fault: state.fault,
      detail: state.detail,
      heldAt: state.heldAt,
      approvalId: approvalId ?? undefined,
      progress: Object.fromEntries(
        counts.flatMap((row) => (row.planId === id ? [[row.status, row._count]] : [])),
      ),
      createdAt: createdAt.toISOString(),
      endedAt: endedAt?.toISOString(),
    });
  }
  return summaries;
}

interface Surroundings {
  steps: readonly StepSummary[];
  workspace: string;
  ownerName: string;
  leases: ReadonlyMap<string, Lease>;
  nameOf: (id: string) => string;
  /** Positions. */
  unsandboxed: ReadonlySet<number>;
}

async function findUnsandboxed(db: Db, { id, design }: Plan): Promise<Set<number>> {
  const steps = design?.impact.unsandboxed ? await readSteps(db, id) : [];
  return new Set(
    steps.flatMap((step) =>
      shownOf(step).actions.some((action) => action.unsandboxed) ? step.position : [],
    ),
  );
}

function toStepView(
  step: StepSummary,
  { steps, workspace, ownerName, leases, nameOf, unsandboxed }: Surroundings,
): StepView {
  const { status, position, outline, state } = step;
  const { id, title, isTask, host } = outline;
  const { attempt, restarts, wait, actionId, failure, leftovers, skipped, startedAt, endedAt } = state;
  const lease = leases.get(holderOf(step));
  return {
    id,
    status,
    position,
    title,
    needs: outline.needs.map((needed) => steps[needed]?.outline.id ?? ""),
    owns: outline.claims.map((claim) => describeResource(claim, workspace)),
    ownerName,
    isTask,
    risky: step.risky === 1,
    host,
    unsandboxed: unsandboxed.has(position),
    attempt,
    restarts,
    lease: lease && {
      token: lease.token,
      expiresAt: new Date(lease.expiresAt).toISOString(),
      hasQueue: lease.resources.includes(RISKY_QUEUE),
    },
    wait,
    actionId,
    failure,
    leftovers,
    skipped: skipped && { byName: nameOf(skipped.by), reason: skipped.reason },
    startedAt,
    endedAt,
  };
}

export async function viewPlan({ services: { db }, agents }: Call<unknown>, id: string): Promise<PlanView> {
  const plan = await findPlan(db, agents, id);
  const { design, state } = plan;
  const intent = await findIntent(db, {}, plan.intentId);
  const roles = rolesOf(intent);
  const steps = await readSummaries(db, id);
  const handoffs = (await db.handoff.findMany({ where: { planId: id }, orderBy: { id: "asc" } })).map(
    toHandoff,
  );
  const nameOf = await lookUpNames(db, [
    design?.authorId,
    ...(roles ? agentsIn(roles) : []),
    ...Object.values(state.passes).map(({ by }) => by),
    ...steps.map((step) => step.state.skipped?.by),
  ]);
  const surroundings = {
    steps,
    nameOf,
    unsandboxed: await findUnsandboxed(db, plan),
    workspace: intent.realWorkspace,
    ownerName: nameOf(roles?.engineer ?? SYSTEM),
    leases: new Map((await readLeases(db)).map((lease) => [lease.holder, lease])),
  };
  const [summary] = (await toPlanSummaries(db, [plan])) as [PlanSummary];
  return {
    ...summary,
    why: design?.why,
    workspace: intent.realWorkspace,
    hasRoles: roles !== undefined,
    authorId: design?.authorId,
    authorName: design && nameOf(design.authorId),
    hash: design?.hash,
    impact: design?.impact,
    steps: steps.map((step) => toStepView(step, surroundings)),
    passes: Object.fromEntries(
      Object.entries(state.passes).map(([gate, pass]) => [gate, { ...pass, byName: nameOf(pass.by) }]),
    ),
    findings: state.findings.map((finding) => ({ ...finding, byName: nameOf(finding.by) })),
    handoffs: handoffs.map((handoff) => toHandoffSummary(handoff, nameOf)),
  };
}
