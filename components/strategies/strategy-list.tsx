import Link from "next/link";
import type { ReactNode } from "react";
import { outOf, rateOf } from "@/components/rollouts/figures";
import { Badge } from "@/components/ui/badge";
import { Exact } from "@/components/ui/code";
import { RelativeTime } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import { describeDomain } from "@/lib/engine/strategies/domains";
import type { StrategyView } from "@/lib/features/strategies/strategy-view";
import { ORIGINS, STRATEGY_LOOKS } from "./looks";
import { NotProven } from "./strategy-name";

export function StrategyBadges({ strategy: { status, proof } }: { strategy: StrategyView }): ReactNode {
  const { label, icon, tone } = STRATEGY_LOOKS[status];
  return (
    <>
      <Badge label={label} icon={icon} tone={proof === "not_proven" ? "neutral" : tone} />
      <NotProven proof={proof} />
    </>
  );
}

export function StrategyRow({ strategy }: { strategy: StrategyView }): ReactNode {
  const { id, ref, version, name, domain, status, origin, authorName, uses, judged, successes } = strategy;
  return (
    <li className="hover:bg-sunken relative flex flex-col gap-x-6 gap-y-1 px-4 py-2.5 text-sm sm:flex-row">
      <div className="min-w-0 grow space-y-0.5">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <Link href={`/strategies/${id}`} prefetch={false} className="row-link min-w-0 truncate font-medium">
            <Exact text={name} />
          </Link>
          <StrategyBadges strategy={strategy} />
        </div>
        {status === "proposed" && (
          <p>
            {ORIGINS[origin]} <bdi>{authorName}</bdi>. Its text waits for a manager’s approval.
          </p>
        )}
        <p className="text-muted text-xs">
          <span className="font-mono">{ref}</span> · version {version} · {describeDomain(domain)} · written{" "}
          <RelativeTime iso={strategy.createdAt} />
        </p>
      </div>
      {strategy.lastUsedAt && (
        <div className="shrink-0 space-y-0.5 tabular-nums sm:text-right">
          <p>
            {judged > 0 ? `${outOf(successes, judged)} succeeded` : "No result yet"}
            {judged > 0 && <span className="text-muted"> {rateOf({ successes, tasks: judged })}</span>}
          </p>
          <p className="text-muted text-xs">
            {counted(uses, "use")}, the last <RelativeTime iso={strategy.lastUsedAt} />
          </p>
        </div>
      )}
    </li>
  );
}

export function StrategyList({ strategies }: { strategies: readonly StrategyView[] }): ReactNode {
  return (
    <ul className="divide-y">
      {strategies.map((strategy) => (
        <StrategyRow key={strategy.id} strategy={strategy} />
      ))}
    </ul>
  );
}
