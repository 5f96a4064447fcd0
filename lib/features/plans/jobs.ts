import { z } from "zod";
import type { Transaction } from "../../platform/writer/transaction";
import { enqueue, type JobKind } from "../use-case/job";

export interface StepKey {
  planId: string;
  position: number;
}

const ofPlan = z.object({ planId: z.string() });
const ofHandoff = z.object({ handoffId: z.string() });

// None of these waits for an action, an agent or a person. Whatever ends a wait queues the job again.
export const ADVANCE_PLAN: JobKind<{ planId: string }> = { name: "advance-plan", payload: ofPlan };
export const RUN_STEP: JobKind<StepKey> = {
  name: "run-step",
  payload: ofPlan.extend({ position: z.number() }),
};
export const ADMIT_STEPS: JobKind<object> = { name: "admit-steps", payload: z.object({}), atOnce: 1 };
export const EXPIRE_HANDOFF: JobKind<{ handoffId: string }> = { name: "expire-handoff", payload: ofHandoff };

/** For an agent that has an endpoint. */
export const DELIVER_HANDOFF: JobKind<{ handoffId: string }> = {
  name: "deliver-handoff",
  payload: ofHandoff,
};
/** Follows the end of a plan that was made from a runbook. */
export const CONCLUDE_RUNBOOK: JobKind<{ planId: string }> = { name: "conclude-runbook", payload: ofPlan };

export function wakeStep(tx: Transaction, { planId, position }: StepKey, at?: Date): void {
  enqueue(tx, RUN_STEP, { planId, position }, at);
}
