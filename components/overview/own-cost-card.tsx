import type { ReactNode } from "react";
import { Card } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { counted, formatDuration } from "@/components/ui/words";
import type { OutputOf } from "@/lib/features/use-cases";
import { To } from "./parts";
import { formatRate, lastDays } from "./words";

interface Props {
  cost: OutputOf<"getOwnCost">;
  days: number;
  aside?: ReactNode;
}

function Figure({
  label,
  value,
  children,
}: {
  label: string;
  value: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="space-y-0.5 px-4 py-3">
      <dt className="text-muted text-xs">{label}</dt>
      <dd className="text-xl font-semibold tabular-nums">{value}</dd>
      <dd className="text-muted text-sm">{children}</dd>
    </div>
  );
}

export function OwnCostCard({ cost, days, aside }: Props): ReactNode {
  const { from, shortened, actions, interruptions, perHundredActions, waiting } = cost;
  const { totalMs, medianMs, longest, expired } = waiting;
  return (
    <Card title="What Remit costs you" aside={aside} flush>
      <dl className="grid divide-y sm:grid-cols-2 sm:divide-x sm:divide-y-0">
        <Figure
          label="Interruptions per hundred actions"
          value={perHundredActions === null ? "No actions" : formatRate(perHundredActions)}
        >
          <To href="/approvals?status=all">{counted(interruptions, "interruption")}</To> and{" "}
          <To href="/intents">{counted(actions, "action")}</To>{" "}
          {shortened ? (
            <>
              since <Time iso={from} />. Only the latest approvals are counted.
            </>
          ) : (
            `in ${lastDays(days)}.`
          )}
        </Figure>
        <Figure label="Time spent waiting for people" value={longest ? formatDuration(totalMs) : "None"}>
          {longest && medianMs !== null ? (
            <>
              The median wait was {formatDuration(medianMs)}, and{" "}
              <To href={`/approvals/${longest.approvalId}`}>the longest {formatDuration(longest.ms)}</To>.
              {expired > 0 && (
                <>
                  {" "}
                  <To href="/approvals?status=expired">{expired} expired</To> unanswered.
                </>
              )}
            </>
          ) : (
            "No agent had to wait."
          )}
        </Figure>
      </dl>
    </Card>
  );
}
