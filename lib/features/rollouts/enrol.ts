import { randomInt } from "node:crypto";
import { HOUR_MS } from "../../engine/days";
import type { Arm } from "../../engine/rollouts/betting-test";
import { ROLLOUT_LIMITS } from "../../engine/rollouts/limits";
import { probabilityAt } from "../../engine/rollouts/ramp";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";
import type { Intent } from "../intents/intent-store";
import { SYSTEM } from "../use-case/actor";
import { enqueue } from "../use-case/job";
import { CLOSE_TASK } from "./jobs";
import { changeRollout, factsOfRollout, type Rollout } from "./rollout-store";

export type TaskBasis = "checks" | "rating";

const DRAWS = 1_000_000;

/** How the intent's result would become known. Without a way, or once the test is full, it is not enrolled. */
export function basisFor({ status, assigned, settings }: Rollout, intent: Intent): TaskBasis | undefined {
  if (status !== "adopted" && assigned >= ROLLOUT_LIMITS.rolloutTasks) return undefined;
  const checks = intent.approvedAt === null ? intent.structured.checks : intent.checks;
  if (checks) return "checks";
  return settings.enrolsRated && intent.requesterId !== null ? "rating" : undefined;
}

/** The draw comes from the system's random source, so nothing that an agent sends or has seen bears on it. */
export async function enrol(
  tx: Transaction,
  rollout: Rollout,
  intent: Intent,
  basis: TaskBasis,
): Promise<Arm> {
  const { assigned: position, settings } = rollout;
  const probability = rollout.status === "adopted" ? 1 : probabilityAt(settings.ramp, position);
  const arm: Arm = randomInt(DRAWS) < probability * DRAWS ? "candidate" : "baseline";
  const deadline = new Date(tx.now.getTime() + settings.deadlineHours * HOUR_MS);
  const [intentId, drawn] = [intent.id, { position, arm, probability, basis }];

  await changeRollout(tx, rollout, { assigned: position + 1 });
  await tx.db.assignment.create({
    data: { ...drawn, rolloutId: rollout.id, intentId, assignedAt: tx.now, deadline, violations: 0 },
  });
  const facts = { ...factsOfRollout(rollout), ...drawn, deadline: deadline.toISOString() };
  recordEvent(tx, { type: "rollout.assigned", actorId: SYSTEM, intentId, facts });
  enqueue(tx, CLOSE_TASK, { intentId }, deadline);
  return arm;
}
