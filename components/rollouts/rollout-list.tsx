import Link from "next/link";
import type { ReactNode } from "react";
import { NotProven } from "@/components/strategies/strategy-name";
import { Badge } from "@/components/ui/badge";
import { Exact } from "@/components/ui/code";
import { RelativeTime } from "@/components/ui/time";
import { inPercent } from "@/components/ui/words";
import { isTesting } from "@/lib/engine/rollouts/statuses";
import { describeDomain } from "@/lib/engine/strategies/domains";
import type { RolloutSummary } from "@/lib/features/rollouts/rollout-view";
import { lookOf } from "./looks";
import { EvidenceBar } from "./progress";

export function RolloutBadges({ rollout }: { rollout: RolloutSummary }): ReactNode {
  return (
    <>
      <Badge {...lookOf(rollout)} />
      <NotProven proof={rollout.proof ?? rollout.candidate.proof} />
    </>
  );
}

export function RolloutRow({ rollout }: { rollout: RolloutSummary }): ReactNode {
  const { id, ref, domain, candidate, advice, share, createdAt } = rollout;
  return (
    <li className="hover:bg-sunken relative space-y-1 px-4 py-3 text-sm">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Link href={`/rollouts/${id}`} prefetch={false} className="row-link min-w-0 truncate font-medium">
          <Exact text={candidate.name} />
        </Link>
        <RolloutBadges rollout={rollout} />
      </div>
      <p>{advice.sentence}</p>
      {advice.kind === "too_early" && <EvidenceBar rollout={rollout} />}
      <p className="text-muted text-xs">
        <span className="font-mono">{ref}</span> · version {candidate.version} · {describeDomain(domain)}
        {isTesting(rollout.status) && share > 0 && ` · ${inPercent(share)} of tasks`} · started{" "}
        <RelativeTime iso={createdAt} />
      </p>
    </li>
  );
}

export function RolloutList({ rollouts }: { rollouts: readonly RolloutSummary[] }): ReactNode {
  return (
    <ul className="divide-y">
      {rollouts.map((rollout) => (
        <RolloutRow key={rollout.id} rollout={rollout} />
      ))}
    </ul>
  );
}
