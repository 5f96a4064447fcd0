import type { StepDefinition } from "../../engine/plans/plan";
import type { Roles } from "../../engine/plans/roles";
import type { Site } from "../decisions/site";
import type { Services } from "../services";
import { currentWorldModel } from "../world-model/current-world-model";
import { findPlan, type Plan } from "./plan-store";
import type { StepWork } from "./step-outcomes";
import type { Step } from "./step-store";

/** A step as it was read, outside any commit. */
export interface Turn {
  services: Services;
  site: Site;
  plan: Plan;
  step: Step;
  definition: StepDefinition;
  asked: Record<string, string>;
  roles: Roles | undefined;
  /** Who applies its actions. */
  engineerId: string;
  why: string;
}

/** Commits `change` unless the step, or its plan's status, has moved on since the turn began. Says whether it did. */
export function commitTurn(turn: Turn, change: (work: StepWork) => Promise<void>): Promise<boolean> {
  const { services, definition } = turn;
  const { planId, position, version } = turn.step;
  return services.writer.commit(async (tx) => {
    const plan = await findPlan(tx.db, {}, planId);
    const isAsRead = (await tx.db.planStep.count({ where: { planId, position, version } })) > 0;
    if (!isAsRead || plan.status !== turn.plan.status) return false;
    const step = structuredClone(turn.step);
    await change({
      services,
      tx,
      plan,
      step,
      definition,
      worldModel: await currentWorldModel(services, tx.db),
    });
    return true;
  });
}

/** The actions of its present attempt, the engineer's own among them. */
export async function actionsOfAttempt({
  services,
  step,
}: Pick<Turn, "services" | "step">): Promise<string[]> {
  const { planId, position, state } = step;
  const links = await services.db.stepAction.findMany({
    where: { planId, position, attempt: state.attempt },
  });
  return links.flatMap(({ actionId, part }) => (part === "undo" ? [] : actionId));
}
