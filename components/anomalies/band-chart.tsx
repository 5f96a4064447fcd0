"use client";

import type { ReactNode } from "react";
import { Area, CartesianGrid, ComposedChart, Line, Scatter, YAxis } from "recharts";
import { AXIS } from "@/components/ui/chart";
import { METRICS } from "@/lib/engine/anomalies/metrics";
import type { SeriesDetail } from "@/lib/features/anomalies/read-metrics";
import { CHART, ChartFrame, OrderAxis } from "./chart-frame";
import { chartPoint, Legend, type Point } from "./chart-point";
import { actionHref } from "./looks";

const MARKS = { usual: "Within its band", medium: "Above it", warming: "While warming up" };

/** The powers of ten that take in these values. */
function decadesOf(values: number[]): number[] {
  const lowest = Math.floor(Math.log10(Math.min(...values)));
  const highest = Math.max(lowest + 1, Math.ceil(Math.log10(Math.max(...values))));
  return Array.from({ length: highest - lowest + 1 }, (_none, step) => 10 ** (lowest + step));
}

export function BandChart({ series: { metric, activity, points } }: { series: SeriesDetail }): ReactNode {
  const { format, title } = METRICS[metric];
  const data = points.map(({ band, value, ...spot }, x) => {
    const point: Point = {
      x,
      y: value,
      mark: !band ? "warming" : value >= band.high ? "medium" : "usual",
      label: `${format(value)}${band ? `, where ${format(band.usual)} is usual` : ""}`,
      href: actionHref(spot),
    };
    return { ...point, range: band && [band.low, band.high], usual: band?.usual };
  });
  const ticks = decadesOf(data.flatMap(({ y, range = [] }) => [y, ...range])).filter(
    (tick) => metric !== "errors" || tick <= 1,
  );
  const legend = <Legend marks={MARKS}>Log scale. The band is as it stood at each value.</Legend>;
  return (
    <ChartFrame label={`${title} of ${activity}`} height={220} legend={legend}>
      <ComposedChart data={data} {...CHART}>
        <CartesianGrid vertical={false} syncWithTicks stroke="var(--color-line)" />
        <OrderAxis points={points} />
        <YAxis
          type="number"
          dataKey="y"
          scale="log"
          domain={[ticks[0] ?? 1, ticks.at(-1) ?? 10]}
          allowDataOverflow={metric === "errors"}
          padding={{ top: 8, bottom: 8 }}
          ticks={ticks}
          tickFormatter={format}
          width={60}
          {...AXIS}
        />
        <Area
          dataKey="range"
          type="step"
          stroke="none"
          fill="var(--color-accent-soft)"
          fillOpacity={1}
          activeDot={false}
          isAnimationActive={false}
        />
        <Line
          dataKey="usual"
          type="step"
          stroke="var(--color-accent)"
          strokeDasharray="3 3"
          dot={false}
          activeDot={false}
          isAnimationActive={false}
        />
        <Scatter dataKey="y" shape={chartPoint} isAnimationActive={false} />
      </ComposedChart>
    </ChartFrame>
  );
}
