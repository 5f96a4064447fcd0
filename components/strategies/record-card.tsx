import type { ReactNode } from "react";
import { formatSeconds, outOf, rateOf } from "@/components/rollouts/figures";
import { Fact, Facts } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import { formatUsd } from "@/lib/engine/gateway/money";
import { describeUsage } from "@/lib/engine/strategies/describe-usage";
import type { OutputOf } from "@/lib/features/use-cases";

export function RecordCard({ strategy }: { strategy: OutputOf<"getStrategy"> }): ReactNode {
  const { uses, judged, successes, lastUsedAt, meanSeconds, meanActions, meanUsd, resourceUsage } = strategy;
  return (
    <Card title="Record">
      {lastUsedAt ? (
        <>
          <Facts>
            <Fact label="Given to">
              {counted(uses, "intent")}, the last <RelativeTime iso={lastUsedAt} />
            </Fact>
            <Fact label="Succeeded">
              {judged > 0
                ? `${outOf(successes, judged)} with a known result (${rateOf({ successes, tasks: judged })})`
                : "No result is known yet"}
            </Fact>
            <Fact label="Mean time">{meanSeconds !== undefined && formatSeconds(meanSeconds)}</Fact>
            <Fact label="Mean actions">{meanActions?.toFixed(1)}</Fact>
            <Fact label="Mean cost">
              {meanUsd === undefined ? "Unknown" : `${formatUsd(meanUsd)}, where it is known`}
            </Fact>
            <Fact label="Mean usage">{resourceUsage ? describeUsage(resourceUsage) : "Not measured"}</Fact>
          </Facts>
          <p className="text-muted text-xs">
            A record compares nothing: the work may have been easy. Only a rollout shows that a strategy is
            better.
          </p>
        </>
      ) : (
        <p className="text-muted text-sm">No intent has had this version.</p>
      )}
    </Card>
  );
}
