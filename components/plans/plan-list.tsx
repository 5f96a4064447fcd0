import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { RiskBadge } from "@/components/ui/risk-badge";
import { RelativeTime } from "@/components/ui/time";
import { counted, formatCount } from "@/components/ui/words";
import type { PlanSummary } from "@/lib/features/plans/plan-view";
import { planHref } from "./addresses";
import { PLAN_STATUSES, STEP_STATUSES } from "./looks";

export function PlanBadges({ plan: { status, progress } }: { plan: PlanSummary }): ReactNode {
  return (
    <>
      <Badge {...PLAN_STATUSES[status]} />
      {status === "running" && progress.held !== undefined && (
        <Badge {...STEP_STATUSES.held} label={`${counted(progress.held, "step")} held`} />
      )}
    </>
  );
}

function Row({ plan }: { plan: PlanSummary }): ReactNode {
  const { id, title, intentRef, agentName, runbook, round, progress, riskLevel, detail, createdAt } = plan;
  const steps = Object.values(progress).reduce((sum, count) => sum + count, 0);
  const notes = [
    agentName,
    runbook && `runbook ${runbook}`,
    round > 1 && `round ${round}`,
    steps > 0 && `${formatCount(progress.done ?? 0)} of ${counted(steps, "step")} done`,
  ];
  return (
    <li className="hover:bg-sunken relative flex flex-wrap items-center gap-x-4 gap-y-1.5 px-4 py-2.5">
      <div className="min-w-0 grow basis-80">
        <Link href={planHref(id)} prefetch={false} className="row-link block truncate text-sm font-medium">
          {title}
        </Link>
        <p className="text-muted truncate text-xs">
          <span className="font-mono">{intentRef}</span> · {notes.filter(Boolean).join(" · ")}
        </p>
        {detail && <p className="truncate text-xs">{detail}</p>}
      </div>
      <span className="flex flex-wrap gap-1">
        <PlanBadges plan={plan} />
        {riskLevel && <RiskBadge level={riskLevel} />}
      </span>
      <span className="text-muted ml-auto text-right text-xs sm:w-20">
        <RelativeTime iso={createdAt} />
      </span>
    </li>
  );
}

export function PlanList({ plans }: { plans: readonly PlanSummary[] }): ReactNode {
  return (
    <ul aria-label="Plans" className="divide-y">
      {plans.map((plan) => (
        <Row key={plan.id} plan={plan} />
      ))}
    </ul>
  );
}
