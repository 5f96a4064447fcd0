import Link from "next/link";
import type { ReactNode } from "react";
import { ProgressBar } from "@/components/ui/progress-bar";
import { counted, formatCount } from "@/components/ui/words";
import type { RolloutSummary } from "@/lib/features/rollouts/rollout-view";
import { countTasks } from "./figures";
import { progressOf } from "./geometry";

/** Towards a decision either way. It does not say which, since a lead this early means little. */
export function EvidenceBar({ rollout: { test, threshold } }: { rollout: RolloutSummary }): ReactNode {
  const percent = progressOf(Math.max(test.evidenceFor, test.evidenceAgainst), threshold);
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs">
      <div className="w-64 max-w-full">
        <ProgressBar label="Evidence needed for a decision" done={percent} total={100} neutral />
      </div>
      <span className="font-medium tabular-nums">{percent}% of the way to a decision</span>
    </div>
  );
}

export function Progress({
  rollout,
  mayInspect,
}: {
  rollout: RolloutSummary;
  mayInspect: boolean;
}): ReactNode {
  const { counted: tasks, open, waiting } = countTasks(rollout);
  const { test } = rollout;
  const openOnes = counted(open, "open task");
  return (
    <div className="space-y-1.5">
      <EvidenceBar rollout={rollout} />
      <p className="text-muted text-xs">
        {tasks > 0 && Math.max(test.evidenceFor, test.evidenceAgainst) <= 1
          ? "So far nothing sets the two apart."
          : "It can fall as well as rise."}{" "}
        {formatCount(tasks)} of at most {counted(rollout.maxTasks, "task")} counted.
        {waiting > 0 && (
          <>
            {" "}
            {counted(waiting, "more result")} will count after the{" "}
            {mayInspect ? (
              <Link href={`/rollouts/${rollout.id}?only=open#tasks`} prefetch={false} className="link">
                {openOnes}
              </Link>
            ) : (
              openOnes
            )}
            .
          </>
        )}
      </p>
    </div>
  );
}
