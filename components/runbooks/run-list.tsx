import Link from "next/link";
import type { ReactNode } from "react";
import { PlanBadges } from "@/components/plans/plan-list";
import { RelativeTime } from "@/components/ui/time";
import type { PlanSummary } from "@/lib/features/plans/plan-view";

/** Each leads to its report. */
export function RunList({ runs }: { runs: readonly PlanSummary[] }): ReactNode {
  return (
    <ul className="divide-y">
      {runs.map((run) => (
        <li
          key={run.id}
          className="hover:bg-sunken relative flex flex-wrap items-center gap-x-4 gap-y-1 px-4 py-2.5 text-sm"
        >
          <Link
            href={`/runbooks/${run.runbook}?run=${run.id}`}
            prefetch={false}
            className="row-link min-w-0 grow basis-64 truncate font-medium"
          >
            {run.title}
          </Link>
          <PlanBadges plan={run} />
          <span className="text-muted ml-auto text-xs">
            {run.agentName} · <RelativeTime iso={run.createdAt} />
          </span>
        </li>
      ))}
    </ul>
  );
}
