import type { z } from "zod";
import type { StepStatus } from "../../engine/plans/plan";
import type { Transaction } from "../../platform/writer/transaction";
import type { phaseSchema } from "../audit/events/plans";
import { recordEvent } from "../audit/record-event";
import { SYSTEM } from "../use-case/actor";
import { changeStep, type StepState, type StepSummary } from "./step-store";

const RECORDS_KEPT = 200;

/** Returns the event's `seq`. */
export function announceStep(
  tx: Transaction,
  intentId: string,
  { planId, position, outline }: StepSummary,
  { to, detail, failure }: { to: StepStatus; detail?: string | undefined; failure?: StepState["failure"] },
): number {
  const facts = { planId, position, to, failure: failure?.class };
  const content = { stepId: outline.id, detail };
  return recordEvent(tx, { type: "step.moved", actorId: SYSTEM, intentId, facts, content }).seq;
}

export async function moveStep(
  tx: Transaction,
  intentId: string,
  step: StepSummary,
  changes: Partial<StepState> & { status: StepStatus },
): Promise<void> {
  const { status: to, failure, wait } = changes;
  announceStep(tx, intentId, step, { to, failure, detail: failure?.detail ?? wait?.detail });
  await changeStep(tx, step, changes);
}

export interface StepRecord {
  phase: z.infer<typeof phaseSchema>;
  who: string;
  /** Follows the name of `who`. */
  what: string;
  why: string | undefined;
  ok: boolean;
  /** A sentence. */
  result: string;
  rollbackId?: string | undefined;
}

/** The step's next change stores its reference to the record. */
export function recordPhase(tx: Transaction, intentId: string, step: StepSummary, record: StepRecord): void {
  const { planId, position, outline, state } = step;
  const { phase, who, ok, rollbackId, ...content } = record;
  const { seq } = recordEvent(tx, {
    type: "step.recorded",
    actorId: who,
    intentId,
    facts: { planId, position, attempt: state.attempt, phase, ok, rollbackId },
    content: { stepId: outline.id, ...content },
  });
  state.records = [...state.records, seq].slice(-RECORDS_KEPT);
}
