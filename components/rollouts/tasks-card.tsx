import Link from "next/link";
import type { ReactNode } from "react";
import { withQuery } from "@/components/ui/address";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/page";
import { segmentClasses, Segmented } from "@/components/ui/segmented";
import { RelativeTime } from "@/components/ui/time";
import { counted, formatCount } from "@/components/ui/words";
import type { RolloutView } from "@/lib/features/rollouts/rollout-view";
import type { OutputOf } from "@/lib/features/use-cases";
import { countTasks } from "./figures";
import { ARMS } from "./looks";
import { CAUSES, isBlind, taskLook } from "./task-words";

type Tasks = OutputOf<"listRolloutTasks">;
type TaskQuery = Record<"arm" | "only" | "cursor", string | undefined>;

const FILTERS = {
  only: {
    label: "Tasks shown",
    choices: { "": "All", open: "Open", unrated: "Unrated", failed: "Failed", risky: "Risky" },
  },
  arm: { label: "Arm", choices: { "": "Both arms", candidate: "Candidate", baseline: "Baseline" } },
} as const;

function Row({ task }: { task: Tasks["items"][number] }): ReactNode {
  const { intentId, intentRef, intentWhat, position, arm, probability, cause, violations, deadline } = task;
  const notes = [
    probability === 1 ? "Since the adoption" : isBlind(task) ? "Arm hidden until rated" : ARMS[arm].label,
    cause && `${task.success ? "succeeded" : "failed"} ${CAUSES[cause]}`,
    violations > 0 ? counted(violations, "violation") : task.risky && "risky",
  ];
  return (
    <li className="hover:bg-sunken relative flex items-center gap-3 px-4 py-2 text-sm">
      <span className="text-muted w-9 shrink-0 text-xs tabular-nums max-sm:hidden">
        {formatCount(position + 1)}
      </span>
      <div className="min-w-0 grow">
        <Link href={`/intents/${intentId}`} prefetch={false} className="row-link block truncate font-medium">
          {intentWhat}
        </Link>
        <p className="text-muted text-xs">
          <span className="font-mono">{intentRef}</span> · {notes.filter(Boolean).join(" · ")}
          {!cause && (
            <>
              {" "}
              · due <RelativeTime iso={deadline} />
            </>
          )}
        </p>
      </div>
      <Badge {...taskLook(task, task.hasEnded)} />
    </li>
  );
}

function Counts({ rollout }: { rollout: RolloutView }): ReactNode {
  const { assigned, counted: tasks, open, waiting, sinceDecision, missedDeadline } = countTasks(rollout);
  if (assigned === 0) return null;
  const parts = [
    `${formatCount(tasks)} counted`,
    open > 0 && `${formatCount(open)} still open`,
    waiting > 0 && `${formatCount(waiting)} waiting behind an open one`,
    sinceDecision > 0 && `${formatCount(sinceDecision)} since the decision, which they cannot change`,
  ];
  return (
    <div className="space-y-1 px-4 py-3 text-sm">
      <p>
        {counted(assigned, "task")} in the test: {parts.filter(Boolean).join(", ")}.
        {missedDeadline > 0 && ` ${formatCount(missedDeadline)} failed by missing the deadline.`}
      </p>
      {waiting > 0 && (
        <p className="text-muted text-xs">
          Tasks count in the order in which they began. Skipping an open one would favour whichever arm fails
          slowly.
        </p>
      )}
    </div>
  );
}

interface Props {
  rollout: RolloutView;
  /** Left out for someone who may not see other people's intents. */
  tasks: Tasks | undefined;
  query: TaskQuery;
}

export function TasksCard({ rollout, tasks, query }: Props): ReactNode {
  const hrefOf = (changes: Partial<TaskQuery>): string =>
    withQuery(`/rollouts/${rollout.id}`, { ...query, cursor: undefined, ...changes });
  return (
    <Card title="Tasks" flush>
      <div className="divide-y">
        <Counts rollout={rollout} />
        {tasks && (
          <div className="flex flex-wrap gap-2 px-4 py-2.5">
            {(["only", "arm"] as const).map((name) => (
              <Segmented key={name} label={FILTERS[name].label}>
                {Object.entries(FILTERS[name].choices).map(([value, label]) => {
                  const isChosen = value === (query[name] ?? "");
                  return (
                    <Link
                      key={value}
                      href={hrefOf({ [name]: value })}
                      prefetch={false}
                      scroll={false}
                      aria-current={isChosen ? "true" : undefined}
                      className={segmentClasses(isChosen)}
                    >
                      {label}
                    </Link>
                  );
                })}
              </Segmented>
            ))}
          </div>
        )}
        {tasks?.items.length ? (
          <ul aria-label="Enrolled tasks" className="divide-y">
            {tasks.items.map((task) => (
              <Row key={task.position} task={task} />
            ))}
          </ul>
        ) : (
          <p className="text-muted px-4 py-3 text-sm">
            {!tasks
              ? "Your role does not list the tasks. Each of your own intents shows its place in a rollout."
              : (query.arm ?? query.only)
                ? "No task matches."
                : "No intent has been enrolled."}
          </p>
        )}
        {tasks && (query.cursor ?? tasks.nextCursor) && (
          <nav aria-label="Pages of tasks" className="flex gap-2 px-4 py-2">
            {query.cursor && (
              <ButtonLink size="small" scroll={false} href={hrefOf({})}>
                Newest tasks
              </ButtonLink>
            )}
            {tasks.nextCursor && (
              <ButtonLink
                size="small"
                scroll={false}
                href={hrefOf({ cursor: tasks.nextCursor })}
                className="ml-auto"
              >
                Older tasks
              </ButtonLink>
            )}
          </nav>
        )}
      </div>
    </Card>
  );
}
