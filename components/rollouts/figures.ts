import { formatCount, inPercent } from "@/components/ui/words";
import type { Tally, TestDecision } from "@/lib/engine/rollouts/betting-test";

export const outOf = (some: number, all: number): string => `${formatCount(some)} of ${formatCount(all)}`;

/** Neither 0% nor 100% unless it is exactly that. */
export function rateOf({ successes, tasks }: Tally): string {
  const share = successes / tasks;
  return inPercent(share === 0 || share === 1 ? share : Math.min(0.99, Math.max(0.01, share)));
}

/** To a tenth of its unit, so that two arms' times can be told apart. */
export function formatSeconds(seconds: number): string {
  const [size, unit] = seconds >= 7200 ? [3600, "h"] : seconds >= 120 ? [60, "min"] : [1, "s"];
  return `${(seconds / size).toFixed(1)} ${unit}`;
}

export interface TaskCounts {
  assigned: number;
  counted: number;
  open: number;
  /** They have a result, but an earlier task has none yet. */
  waiting: number;
  sinceDecision: number;
  missedDeadline: number;
}

type ArmCounts = { assigned: number; resolved: Tally; missedDeadline: number };

/** Where each task that was split between the arms stands. */
export function countTasks({
  arms: { baseline, candidate },
  test,
}: {
  arms: Record<"baseline" | "candidate", ArmCounts>;
  test: { tasks: number; decision: TestDecision };
}): TaskCounts {
  const assigned = baseline.assigned + candidate.assigned;
  const resolved = baseline.resolved.tasks + candidate.resolved.tasks;
  const [uncounted, isDecided] = [resolved - test.tasks, test.decision !== "continue"];
  return {
    assigned,
    counted: test.tasks,
    open: assigned - resolved,
    waiting: isDecided ? 0 : uncounted,
    sinceDecision: isDecided ? uncounted : 0,
    missedDeadline: baseline.missedDeadline + candidate.missedDeadline,
  };
}
