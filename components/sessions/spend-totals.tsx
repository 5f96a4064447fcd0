import type { ReactNode } from "react";
import { Card } from "@/components/ui/page";
import { counted, formatCount } from "@/components/ui/words";
import type { Spend } from "@/lib/features/gateway/session-view";
import { costOf, countOf } from "./spend-words";

export function SpendTotals({ spend }: { spend: Spend }): ReactNode {
  const {
    requests,
    inputTokens,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    unknownUsage,
    unknownCost,
  } = spend;
  const unknownFor = (count: number): string | false =>
    count > 0 && `Unknown for ${counted(count, "request")}`;
  const totals = [
    { label: "Cost", value: costOf(spend), note: unknownFor(unknownCost) },
    { label: "Requests", value: formatCount(requests) },
    {
      label: "Input tokens",
      value: countOf(spend, inputTokens),
      note:
        cacheReadTokens + cacheWriteTokens > 0 &&
        `Cache: ${formatCount(cacheReadTokens)} read, ${formatCount(cacheWriteTokens)} written`,
    },
    { label: "Output tokens", value: countOf(spend, outputTokens), note: unknownFor(unknownUsage) },
  ];
  return (
    <Card flush>
      <dl className="bg-line grid grid-cols-2 gap-px lg:grid-cols-4">
        {totals.map(({ label, value, note }) => (
          <div key={label} className="bg-surface space-y-0.5 px-4 py-3">
            <dt className="text-muted text-xs">{label}</dt>
            <dd className="text-xl font-semibold tabular-nums">{value}</dd>
            {note && <dd className="text-muted text-xs">{note}</dd>}
          </div>
        ))}
      </dl>
    </Card>
  );
}
