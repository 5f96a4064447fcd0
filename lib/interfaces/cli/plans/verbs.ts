import type { PlanStatus } from "../../../engine/plans/plan";
import type { PlanSummary } from "../../../features/plans/plan-view";
import { localTime, table, type PageFlags } from "../everyday/layout";
import type { Verb } from "../everyday/run-verb";
import {
  describeBriefly,
  describePlan,
  describePreview,
  describeStep,
  progressOf,
  statusOf,
} from "./describe-plan";
import { followPlan, readSteps, untilSettled, whyNotSealed } from "./follow-plan";
import { readPlanFile } from "./plan-file";

interface OnOne {
  plan: string;
  step?: string;
  wait?: boolean;
}

const COLUMNS: Record<string, (plan: PlanSummary) => string | undefined> = {
  ID: ({ id }) => id,
  STATUS: statusOf,
  RISK: ({ riskLevel }) => riskLevel,
  INTENT: ({ intentRef }) => intentRef,
  STEPS: (plan) => progressOf(plan) || undefined,
  OPENED: ({ createdAt }) => localTime(createdAt),
  TITLE: ({ title }) => title,
};

export const submit: Verb<{ intent: string; file: string; preview?: boolean; wait?: boolean }> = async (
  server,
  { intent: id, file, preview, wait },
) => {
  const { api } = server;
  const { plan, blame } = await readPlanFile(file);
  if (!preview) return followPlan(server, await api("submitPlan", { ...plan, id }).catch(blame), wait);
  const judged = await api("previewPlan", { ...plan, id }).catch(blame);
  const { workspace } = await api("getIntent", { id });
  return {
    answer: judged,
    lines: () => describePreview(judged, workspace),
    failure: judged.impact.decision === "deny" ? "The plan would be denied." : undefined,
  };
};

export const list: Verb<PageFlags & { status?: PlanStatus; intent?: string; runbook?: string }> = async (
  { api },
  { status, intent: intentId, runbook, limit, cursor },
) => {
  const page = await api("listPlans", { status, intentId, runbook, limit, cursor });
  return { answer: page, lines: () => table(page, COLUMNS, "There are no such plans.") };
};

export const show: Verb<OnOne & { outputs?: boolean }> = async (server, given) => {
  const first = await server.api("getPlan", { id: given.plan });
  const plan = given.wait ? await untilSettled(server, first) : first;
  const details = await readSteps(server.api, plan, given);
  return {
    answer: { ...plan, details },
    lines: () => [
      ...describePlan(plan, server.url),
      ...details.flatMap((detail) => describeStep(plan, detail)),
    ],
    failure: given.wait ? whyNotSealed(plan) : undefined,
  };
};

export const retry: Verb<OnOne & { reason?: string }> = async (server, { plan: id, step, reason, wait }) =>
  followPlan(server, await server.api("retryPlan", { id, stepId: step, reason }), wait);

export const skip: Verb<OnOne & { reason: string }> = async (server, { plan: id, step, reason, wait }) =>
  followPlan(server, await server.api("skipInPlan", { id, stepId: step, reason }), wait);

export const cancel: Verb<OnOne & { reason?: string }> = async (server, { plan: id, reason, wait }) => {
  const first = await server.api("cancelPlan", { id, reason });
  const plan = wait ? await untilSettled(server, first) : first;
  return { answer: plan, lines: () => describeBriefly(plan, server.url) };
};
