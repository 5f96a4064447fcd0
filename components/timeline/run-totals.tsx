import type { ReactNode } from "react";
import { costOf, countOf } from "@/components/sessions/spend-words";
import { formatCount } from "@/components/ui/words";
import type { StepPage } from "./use-window";

/** Of the whole run, whichever window shows. */
export function RunTotals({ page: { spend, spans, orphans } }: { page: StepPage }): ReactNode {
  const { calls, reported } = spend;
  const totals = [
    calls > 0 && [
      "Model calls",
      formatCount(calls) + (reported > 0 ? ` (${formatCount(reported)} from spans)` : ""),
    ],
    calls > 0 && ["Tokens", countOf(spend)],
    calls > 0 && ["Cost", costOf(spend)],
    spans > 0 && ["Spans", formatCount(spans)],
    orphans > 0 && ["Orphans", formatCount(orphans)],
  ].filter((total) => total !== false);
  if (totals.length === 0) return null;
  return (
    <div
      role="group"
      aria-label="Totals"
      className="flex flex-wrap gap-x-5 gap-y-1 border-b px-4 py-2 text-xs"
    >
      {totals.map(([label, value]) => (
        <span key={label}>
          <span className="text-muted">{label}</span>{" "}
          <strong className="font-semibold tabular-nums">{value}</strong>
        </span>
      ))}
    </div>
  );
}
