import { listLeases } from "../leases/list-leases";
import { answerHandoff, declineHandoff, expireHandoff } from "../roles/answer-handoff";
import { finishHandoffRun, startHandoffRun } from "../roles/handoff-runs";
import { nameRoles } from "../roles/name-roles";
import { getHandoff, listHandoffs } from "../roles/read-handoffs";
import { reportDrift } from "../roles/report-drift";
import type { Job } from "../use-case/job";
import { advancePlan } from "./advance-plan";
import { admitSteps } from "./dispatch";
import { getPlan, listPlans, listPlanSteps } from "./read-plans";
import { runStep } from "./run-step";
import { getSeal } from "./seal-plan";
import { cancelPlan, retryPlan, skipInPlan } from "./steer-plan";
import { previewPlan, submitPlan } from "./submit-plan";
import { getWork } from "./work-view";

export const PLAN_USE_CASES = {
  submitPlan,
  previewPlan,
  getWork,
  nameRoles,
  listPlans,
  getPlan,
  listPlanSteps,
  getSeal,
  retryPlan,
  skipInPlan,
  cancelPlan,
  reportDrift,
  listHandoffs,
  getHandoff,
  answerHandoff,
  declineHandoff,
  startHandoffRun,
  finishHandoffRun,
  listLeases,
} as const;

export const PLAN_JOBS: readonly Job[] = [advancePlan, runStep, admitSteps, expireHandoff];
