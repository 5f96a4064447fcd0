"use client";

import { useState, type ReactNode } from "react";
import { CartesianGrid, Scatter, ScatterChart, XAxis, YAxis } from "recharts";
import { AXIS } from "@/components/ui/chart";
import { ANOMALY_KINDS, KIND_NAMES } from "@/lib/engine/anomalies/kinds";
import type { AnomalyView } from "@/lib/features/anomalies/anomaly-view";
import { CHART, ChartFrame } from "./chart-frame";
import { chartPoint, Legend, type Point } from "./chart-point";
import { actionHref, SEVERITY_LOOKS } from "./looks";
import { formatMoment } from "./time-labels";

/** Within its kind's lane, so that anomalies of one moment hide each other less. */
const OFFSETS = { high: -0.22, medium: 0, low: 0.22 };
const LANES = ANOMALY_KINDS.map((_kind, lane) => lane);
const LEAST_SPAN_MS = 3_600_000;
/** The axis moves on in steps, so that points keep still under the pointer. */
const STEP_MS = 300_000;

export function AnomalyChart({ anomalies, note }: { anomalies: AnomalyView[]; note: ReactNode }): ReactNode {
  const points = anomalies.map((anomaly): Point => ({
    x: Date.parse(anomaly.lastAt),
    y: ANOMALY_KINDS.indexOf(anomaly.kind) + OFFSETS[anomaly.severity],
    mark: anomaly.severity,
    label: `${KIND_NAMES[anomaly.kind]}, ${SEVERITY_LOOKS[anomaly.severity].label.toLowerCase()}, ${anomaly.agentName}: ${anomaly.sentence}`,
    href: actionHref(anomaly),
  }));
  const [openedAt] = useState(() => Date.now());
  const until = Math.ceil(Math.max(openedAt, ...points.map(({ x }) => x)) / STEP_MS) * STEP_MS;
  const from = Math.min(until - LEAST_SPAN_MS, ...points.map(({ x }) => x));
  const legend = <Legend marks={{ high: "High", medium: "Medium", low: "Low" }}>{note}</Legend>;
  return (
    <ChartFrame label="Anomalies over time" height={200} legend={legend}>
      <ScatterChart {...CHART}>
        <CartesianGrid vertical={false} syncWithTicks stroke="var(--color-line)" />
        <XAxis
          type="number"
          dataKey="x"
          scale="time"
          domain={[from, until]}
          padding={{ left: 12 }}
          tickFormatter={formatMoment}
          ticks={[0, 1, 2, 3, 4].map((step) => from + (step * (until - from)) / 4)}
          minTickGap={32}
          height={22}
          {...AXIS}
        />
        <YAxis
          type="number"
          dataKey="y"
          reversed
          domain={[-0.5, LANES.length - 0.5]}
          ticks={LANES}
          interval={0}
          tickFormatter={(lane: number) => KIND_NAMES[ANOMALY_KINDS[lane] ?? "resources"]}
          width={118}
          {...AXIS}
        />
        <Scatter data={points.reverse()} shape={chartPoint} isAnimationActive={false} />
      </ScatterChart>
    </ChartFrame>
  );
}
