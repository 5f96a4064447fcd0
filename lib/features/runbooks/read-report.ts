import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { isOpen, partSchema, stepStatusSchema } from "../../engine/plans/plan";
import { RUNBOOK_LIMITS } from "../../engine/runbooks/limits";
import { identifierSchema } from "../../engine/text";
import type { Db } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { findPlan, plansOf, type Plan } from "../plans/plan-store";
import { planSummarySchema, toPlanSummaries, type PlanSummary } from "../plans/plan-view";
import { readSummaries } from "../plans/step-store";
import { longPoll } from "../use-case/long-poll";
import { query } from "../use-case/use-case";
import { runsOf, type Run } from "./run-log";
import { outputsOf } from "./step-outputs";

const reportSchema = planSummarySchema.extend({
  /** Of the runbook's text when the run was asked for. */
  runbookHash: z.string(),
  /** As they were given, redacted. */
  parameters: z.record(z.string(), z.string()),
  /** For a fix: the run that proposed it. */
  reportId: z.string().optional(),
  /** Nothing more will be added to it unless a person acts. */
  settled: z.boolean(),
  steps: z.array(
    z.object({
      id: z.string(),
      title: z.string().optional(),
      status: stepStatusSchema,
      outputs: z.array(z.object({ part: partSchema, text: z.string() })),
    }),
  ),
  fixes: z.array(planSummarySchema),
  /** Why a fix that it asked for became no plan. */
  passedOver: z.array(z.string()),
});
export type RunReport = z.infer<typeof reportSchema>;

interface Standing {
  plan: Plan;
  run: Run;
  fixIds: string[];
  settled: boolean;
}

async function standingOf(db: Db, id: string): Promise<Standing> {
  const plan = await findPlan(db, {}, id);
  const runs = await runsOf(db, plan.intentId);
  const run = runs.find(({ planId }) => planId === id);
  if (!run) throw notFound("run of a runbook");
  const { status } = plan;
  const settled =
    status === "sealed"
      ? (run.reportId ?? run.passedOver) !== undefined
      : status === "held" || !isOpen(status);
  return {
    plan,
    run,
    settled,
    fixIds: runs.flatMap(({ planId, reportId }) => (reportId === id ? planId : [])),
  };
}

function ending(text: string): string {
  const left = text.length - RUNBOOK_LIMITS.reportOutputChars;
  return left > 0
    ? `[remit] The first ${left} characters are on the plan's page.\n${text.slice(left).toWellFormed()}`
    : text;
}

/** With `wait`, answers once it is settled. */
export const getRunbookReport = query({
  permission: "intent:read",
  input: z.object({
    id: identifierSchema,
    wait: z.coerce.number().min(0).max(LIMITS.waitSeconds).default(0),
  }),
  output: reportSchema,
  async read(call) {
    const { db } = call.services;
    const { id, intentId } = await findPlan(db, call.agents, call.input.id);
    await longPoll(call, {
      intentId,
      seconds: call.input.wait,
      matters: ({ type }) => /^(?:plan|runbook)\./.test(type),
      look: () => standingOf(db, id),
      isSettled: ({ settled }) => settled,
    });
    const { plan, run, fixIds, settled } = await standingOf(db, id);
    const fixPlans = (await plansOf(db, intentId)).filter((each) => fixIds.includes(each.id));
    const [summary, ...fixes] = (await toPlanSummaries(db, [plan, ...fixPlans])) as [
      PlanSummary,
      ...PlanSummary[],
    ];
    const steps: RunReport["steps"] = [];
    for (const step of await readSummaries(db, id)) {
      const outputs = (await outputsOf(db, step)).map(({ part, text }) => ({ part, text: ending(text) }));
      steps.push({ id: step.outline.id, title: step.outline.title, status: step.status, outputs });
    }
    const { hash: runbookHash, parameters, reportId, passedOver = [] } = run;
    return { ...summary, runbookHash, parameters, reportId, settled, steps, fixes, passedOver };
  },
});
