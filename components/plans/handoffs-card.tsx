import type { ReactNode } from "react";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import { Card } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import type { PlanView } from "@/lib/features/plans/plan-view";
import type { HandoffSummary } from "@/lib/features/roles/handoff-summary";

const TASKS: Record<HandoffSummary["kind"], string> = {
  design: "design the plan",
  review: "review its design",
  release: "release it",
  implement: "carry out",
  verify: "verify the work",
};

const STATES: Record<HandoffSummary["state"], BadgeLook> = {
  open: { label: "Waiting", tone: "accent" },
  answered: { label: "Answered", tone: "good" },
  declined: { label: "Declined", tone: "bad" },
  unanswered: { label: "No answer", tone: "warn" },
  withdrawn: { label: "Withdrawn" },
};

function lookOf({ state, passed }: HandoffSummary): BadgeLook {
  if (passed === undefined) return STATES[state];
  return passed ? { label: "Passed", tone: "good" } : { label: "Not passed", tone: "bad" };
}

export function HandoffsCard({ plan: { handoffs, steps } }: { plan: PlanView }): ReactNode {
  if (handoffs.length === 0) return null;
  return (
    <Card title="Handoffs" flush>
      <ol
        tabIndex={0}
        aria-label="Handoffs"
        className="max-h-120 divide-y overflow-y-auto text-sm -outline-offset-2"
      >
        {handoffs.map((handoff) => {
          const { id, agentName, role, kind, position, summary, servedBy, fallbacks, createdAt } = handoff;
          const stepId = steps[position ?? -1]?.id;
          return (
            <li key={id} className="space-y-0.5 px-4 py-2.5">
              <div className="flex items-start justify-between gap-3">
                <p className="min-w-0">
                  <bdi className="font-medium">{agentName}</bdi>, the {role}, was asked to {TASKS[kind]}{" "}
                  {stepId && <Code>{stepId}</Code>}
                </p>
                <Badge {...lookOf(handoff)} />
              </div>
              {summary && (
                <p className="whitespace-pre-line">
                  <bdi>{summary}</bdi>
                </p>
              )}
              {fallbacks?.map((fallback, index) => (
                <p key={index} className="text-warn text-xs">
                  Tried first: <bdi>{fallback}</bdi>
                </p>
              ))}
              <p className="text-muted text-xs">
                <RelativeTime iso={createdAt} />
                {servedBy && <bdi> · answered through {servedBy}</bdi>}
              </p>
            </li>
          );
        })}
      </ol>
    </Card>
  );
}
