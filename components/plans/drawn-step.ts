import type { BadgeLook } from "@/components/ui/badge";
import type { Decision } from "@/lib/engine/policy/judgement";
import type { StepView } from "@/lib/features/plans/plan-view";
import type { ShownStep } from "@/lib/features/plans/step-store";
import { FORECASTS, STEP_STATUSES } from "./looks";

/** As much of a step as the graph and the list show, whether it runs or is only previewed. */
export interface DrawnStep {
  id: string;
  title?: string | undefined;
  needs: string[];
  look: BadgeLook;
  /** Who applies it, and what it owns. */
  ownership: string;
  /** What it waits for, or what went wrong. */
  note?: string | undefined;
  hasLease: boolean;
  unsandboxed: boolean;
}

const NAMED = 3;

function describeOwned(owns: readonly string[]): string {
  const more = owns.length > NAMED ? ` and ${owns.length - NAMED} more` : "";
  return `owns ${owns.slice(0, NAMED).join(", ") || "nothing"}${more}`;
}

export function drawLive(step: StepView): DrawnStep {
  const { id, title, needs, status, ownerName, owns, wait, failure, skipped, lease, unsandboxed } = step;
  return {
    id,
    title,
    needs,
    look: STEP_STATUSES[status],
    ownership: `${ownerName} ${describeOwned(owns)}`,
    note: skipped?.reason ?? wait?.detail ?? (status === "done" ? undefined : failure?.detail),
    hasLease: lease !== undefined,
    unsandboxed,
  };
}

export function strictestOf({ actions }: ShownStep): Decision {
  const has = (wanted: Decision): boolean => actions.some(({ decision }) => decision === wanted);
  return has("deny") ? "deny" : has("ask") ? "ask" : "allow";
}

export function drawPlanned(step: ShownStep): DrawnStep {
  const { id, title, needs, owns, task, actions } = step;
  const decision = strictestOf(step);
  const objection = actions.flatMap(({ reasons }) => reasons).find((each) => each.decision === decision);
  return {
    id,
    title,
    needs,
    look: FORECASTS[decision],
    ownership: `It ${describeOwned(owns)}`,
    note: decision === "allow" ? task : objection?.message,
    hasLease: false,
    unsandboxed: actions.some(({ unsandboxed }) => unsandboxed),
  };
}
