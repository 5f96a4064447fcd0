import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/page";
import { revealed } from "@/components/ui/reveal";
import { counted } from "@/components/ui/words";
import type { Comparison, Difference } from "@/lib/engine/lab/report/report";
import {
  describeEstimate,
  describeInterval,
  describeVerdict,
  MEASURE_NAMES,
  MEASURES,
  quoted,
  type Measure,
} from "@/lib/engine/lab/report/words";
import { IntervalBar } from "./interval-bar";
import { toneOf } from "./looks";

const isShare = (measure: Measure): boolean => measure === "passRate" || measure === "violations";

/** One scale for a measure on every card, so that their bars can be compared. */
function reachOf(measure: Measure, all: readonly Comparison[]): number {
  const ends = all.flatMap(({ [measure]: { estimate, interval } }) => [
    estimate,
    interval?.low,
    interval?.high,
  ]);
  return isShare(measure) ? 1 : Math.max(...ends.map((end) => Math.abs(end ?? 0))) || 1;
}

function describeDoubt(measure: Measure, difference: Difference): string {
  if (difference.verdict === "unknown") return "Some costs were not reported";
  const basis = isShare(measure) ? [] : [`${counted(difference.tasks, "task")} that both passed`];
  return [...(difference.interval ? [describeInterval(measure, difference)] : []), ...basis].join(" · ");
}

export function ComparisonCard({
  comparison,
  all,
}: {
  comparison: Comparison;
  all: readonly Comparison[];
}): ReactNode {
  return (
    <Card title={revealed(`${quoted(comparison.candidate)} against ${quoted(comparison.baseline)}`)} flush>
      <ul className="divide-y">
        {MEASURE_NAMES.map((measure) => {
          const [difference, reach] = [comparison[measure], reachOf(measure, all)];
          const { label, better, worse } = MEASURES[measure];
          const ends = measure === "passRate" ? [worse, better] : [better, worse];
          return (
            <li
              key={measure}
              className="grid grid-cols-[1fr_auto] items-center gap-x-6 gap-y-1 px-4 py-2.5 text-sm lg:grid-cols-[19rem_1fr_5rem]"
            >
              <div>
                <p>
                  {label}{" "}
                  {difference.estimate !== null && (
                    <strong className="ml-1 font-semibold whitespace-nowrap tabular-nums">
                      {describeEstimate(measure, difference)}
                    </strong>
                  )}
                </p>
                <p className="text-muted text-xs tabular-nums">{describeDoubt(measure, difference)}</p>
              </div>
              <div className="lg:order-last lg:justify-self-end">
                <Badge
                  label={describeVerdict(measure, difference.verdict)}
                  tone={toneOf(difference.verdict)}
                />
              </div>
              <div className="col-span-2 lg:col-span-1">
                <IntervalBar difference={difference} reach={reach} />
                <div aria-hidden className="text-muted grid grid-cols-3 px-[2%] text-[11px] leading-3">
                  <span>{ends[0]}</span>
                  <span className="text-center">0</span>
                  <span className="text-right">{ends[1]}</span>
                </div>
              </div>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
