import { create, get, post, type Route } from "./route";

export const PLAN_ROUTES: readonly Route[] = [
  {
    ...create("/intents/:id/plans", "submitPlan", "Have a plan judged and run, in JSON or YAML"),
    takesYaml: true,
  },
  { ...post("/intents/:id/plans/preview", "previewPlan", "See how a plan would be judged"), takesYaml: true },
  get("/intents/:id/work", "getWork", "Read an intent's roles, plans and stage"),
  post("/intents/:id/roles", "nameRoles", "Name an intent's architect, engineer and verifier"),
  get("/plans", "listPlans", "List plans, newest first"),
  get("/plans/:id", "getPlan", "Read a plan and where its steps stand, or wait for it"),
  get("/plans/:id/steps", "listPlanSteps", "List a plan's steps, with their actions and records"),
  get("/plans/:id/seal", "getSeal", "Read a plan's signed verdict, with all that it covers"),
  post("/plans/:id/retry", "retryPlan", "Try a held or failed step again, or a held plan"),
  post("/plans/:id/skip", "skipInPlan", "Pass over a step, or answer in an agent's place"),
  post("/plans/:id/cancel", "cancelPlan", "Stop a plan, and undo the steps that are under way"),
  post("/plans/:id/findings", "reportDrift", "Report drift, as the verifier"),
  get("/handoffs", "listHandoffs", "List what the calling agent is asked for, or wait for that"),
  get("/handoffs/:id", "getHandoff", "Read a handoff's brief"),
  post("/handoffs/:id/answer", "answerHandoff", "Answer a handoff"),
  post("/handoffs/:id/decline", "declineHandoff", "Give a handoff up"),
  post("/handoffs/:id/runs", "startHandoffRun", "Have a whole agent's run on a handoff judged"),
  post("/handoffs/:id/runs/result", "finishHandoffRun", "Report that run, with where it could write"),
  get("/leases", "listLeases", "List the leases that are held"),
];
