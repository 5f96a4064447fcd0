import clsx from "clsx";
import type { ReactNode } from "react";
import { Fact, Facts } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import { counted, formatCount, inPercent } from "@/components/ui/words";
import type { RolloutView } from "@/lib/features/rollouts/rollout-view";
import { countTasks } from "./figures";
import { describeDeadline } from "./forecast-words";
import { rampSteps, type ShownStep } from "./ramp-steps";

const STATES: Record<ShownStep["state"], { label?: string; bar: string }> = {
  passed: { label: "Done", bar: "bg-muted" },
  current: { label: "Now", bar: "bg-accent" },
  ahead: { bar: "bg-line" },
  skipped: { label: "Skipped", bar: "bg-line" },
  ended: { label: "Ended here", bar: "bg-muted" },
  unreached: { label: "Not reached", bar: "bg-line" },
};

export function RampCard({ rollout }: { rollout: RolloutView }): ReactNode {
  const { ramp, status, adoptedAt, deadlineHours, enrolsRated, maxTasks } = rollout;
  const { assigned } = countTasks(rollout);
  return (
    <Card title="Ramp" aside={<span className="text-muted text-xs">The candidate’s share of tasks</span>}>
      <ol className="grid grid-cols-4 gap-1.5">
        {rampSteps({ ramp, status, assigned, wasAdopted: adoptedAt !== undefined }).map(
          ({ share, state, from }) => (
            <li key={share} aria-current={state === "current" ? "step" : undefined} className="space-y-0.5">
              <div className={clsx("mb-2 h-1.5 rounded-full", STATES[state].bar)} />
              <p className={clsx("font-semibold", state === "current" ? "text-accent" : "text-muted")}>
                {inPercent(share)}
              </p>
              <p className="text-muted text-xs">
                {STATES[state].label ??
                  (from === undefined ? "On adoption" : `After ${formatCount(from)} tasks`)}
              </p>
            </li>
          ),
        )}
      </ol>
      <Facts>
        <Fact label="Enrols">
          {enrolsRated ? "Intents with checks, and those that people rate" : "Intents with checks"}
        </Fact>
        <Fact label="Deadline">{describeDeadline(deadlineHours)} for each task’s result</Fact>
        {adoptedAt === undefined && (
          <Fact label="Limit">Undecided after {counted(maxTasks, "task")}, it keeps the baseline</Fact>
        )}
      </Facts>
    </Card>
  );
}
