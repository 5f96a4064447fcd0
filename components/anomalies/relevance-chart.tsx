"use client";

import type { ReactNode } from "react";
import { CartesianGrid, ComposedChart, Line, ReferenceArea, Scatter, YAxis } from "recharts";
import { AXIS } from "@/components/ui/chart";
import { DRIFT, formatRelevance } from "@/lib/engine/anomalies/thresholds";
import type { Relevance } from "@/lib/features/anomalies/read-metrics";
import { CHART, ChartFrame, OrderAxis } from "./chart-frame";
import { chartPoint, Legend, type Point } from "./chart-point";
import { actionHref } from "./looks";

export default function RelevanceChart({ curve: { intentId, points } }: { curve: Relevance }): ReactNode {
  const data = points.map(({ relevance, actionId }, x): Point => ({
    x,
    y: relevance,
    mark: relevance < DRIFT.warnBelow ? "medium" : "usual",
    label: `Relevance ${formatRelevance(relevance)}`,
    href: actionHref({ intentId, actionId }),
  }));
  const legend = (
    <Legend marks={{ usual: "On course", medium: `Under ${formatRelevance(DRIFT.warnBelow)}` }}>
      The share of terms in the last {DRIFT.window} actions that the request or earlier work has too
    </Legend>
  );
  return (
    <ChartFrame label="Relevance" height={160} legend={legend}>
      <ComposedChart data={data} {...CHART}>
        <CartesianGrid vertical={false} syncWithTicks stroke="var(--color-line)" />
        <OrderAxis points={points} />
        <YAxis
          type="number"
          dataKey="y"
          domain={[0, 1]}
          ticks={[0, 0.5, 1]}
          padding={{ bottom: 8 }}
          tickFormatter={formatRelevance}
          width={44}
          {...AXIS}
        />
        <ReferenceArea y1={0} y2={DRIFT.warnBelow} fill="var(--color-warn-soft)" fillOpacity={1} />
        <Line
          dataKey="y"
          stroke="var(--color-accent-solid)"
          dot={false}
          activeDot={false}
          isAnimationActive={false}
        />
        <Scatter dataKey="y" shape={chartPoint} isAnimationActive={false} />
      </ComposedChart>
    </ChartFrame>
  );
}
