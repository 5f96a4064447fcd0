import { setTimeout as sleep } from "node:timers/promises";
import { isOpen } from "../../../engine/plans/plan";
import type { PlanView } from "../../../features/plans/plan-view";
import type { StepDetail } from "../../../features/plans/read-plans";
import { RemitClientError } from "../../sdk/client-error";
import type { ApiCaller } from "../api-caller";
import type { Outcome, Server } from "../everyday/run-verb";
import { forTerminal } from "../output";
import { describeBriefly, statusOf } from "./describe-plan";

/** Short, so that the person soon hears of an approval that it has come to wait for. */
const POLL_SECONDS = 5;
/** A server that is stopping answers at once. */
const LEAST_POLL_MS = 250;

const isSettled = ({ status }: PlanView): boolean => status === "held" || !isOpen(status);

/** Until it has ended or is held. Each approval that it waits for is named on standard error. */
export async function untilSettled({ api }: Server, first: PlanView): Promise<PlanView> {
  const told = new Set<string>();
  let plan = first;
  while (!isSettled(plan)) {
    const own = plan.status === "approval_pending" ? [plan.approvalId] : [];
    for (const id of [...own, ...plan.steps.map(({ wait }) => wait?.approvalId)]) {
      if (id === undefined || told.has(id)) continue;
      told.add(id);
      console.error(forTerminal(`Plan ${plan.id} waits for a person: remit approvals show ${id}`));
    }
    plan = await api("getPlan", { id: plan.id, wait: POLL_SECONDS });
    if (!isSettled(plan)) await sleep(LEAST_POLL_MS);
  }
  return plan;
}

export function whyNotSealed(plan: PlanView): string | undefined {
  if (plan.status === "sealed") return undefined;
  return `The plan's status is ${statusOf(plan)}. ${plan.detail ?? ""}`;
}

/** For a plan that has just been submitted or steered. */
export async function followPlan(server: Server, first: PlanView, wait = false): Promise<Outcome> {
  const plan = wait ? await untilSettled(server, first) : first;
  return {
    answer: plan,
    lines: () => describeBriefly(plan, server.url),
    failure: wait || plan.status === "failed" ? whyNotSealed(plan) : undefined,
  };
}

/** Every step, or the one that is named. With `outputs`, each result has what its action printed. */
export async function readSteps(
  api: ApiCaller,
  { id, steps }: PlanView,
  { step, outputs }: { step?: string | undefined; outputs?: boolean | undefined },
): Promise<StepDetail[]> {
  const only = steps.find((each) => each.id === step);
  if (step !== undefined && !only)
    throw new RemitClientError("not_found", `This plan has no step “${step}”.`);
  const details: StepDetail[] = [];
  for (let cursor: string | null | undefined = String(only?.position ?? 0); cursor;) {
    const limit = only && 1;
    const page: { items: StepDetail[]; nextCursor?: string | null } = await api("listPlanSteps", {
      id,
      cursor,
      limit,
    });
    details.push(...page.items);
    cursor = only ? undefined : page.nextCursor;
  }
  for (const action of outputs ? details.flatMap(({ performed }) => performed) : [])
    if (action.result) action.result = (await api("getAction", { id: action.id })).result;
  return details;
}
