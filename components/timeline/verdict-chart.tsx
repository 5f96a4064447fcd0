import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";
import { AXIS } from "@/components/ui/chart";
import { formatClock } from "@/components/ui/time";
import { formatCount, formatDuration } from "@/components/ui/words";
import type { Bucket, Standing } from "@/lib/engine/replay/buckets";

/** Solid, outlined and hatched, so that they differ by more than colour. */
const SERIES: { key: Standing; name: string; fill: string; stroke: string }[] = [
  {
    key: "allowed",
    name: "Allowed unasked",
    fill: "var(--color-accent-solid)",
    stroke: "var(--color-accent-solid)",
  },
  {
    key: "held",
    name: "Held for a person",
    fill: "var(--color-warn-soft)",
    stroke: "var(--color-warn-solid)",
  },
  { key: "denied", name: "Denied", fill: "url(#hatching)", stroke: "var(--color-bad-solid)" },
];

const TOOLTIP = {
  background: "var(--color-surface)",
  border: "1px solid var(--color-line)",
  borderRadius: 8,
  fontSize: 12,
};

export default function VerdictChart({
  buckets,
  widthMs,
}: {
  buckets: Bucket[];
  widthMs: number;
}): ReactNode {
  return (
    <figure className="space-y-2 border-b px-4 pt-3 pb-1">
      <figcaption className="text-muted flex flex-wrap items-center gap-x-4 gap-y-1 text-xs">
        {SERIES.map(({ key, name, fill, stroke }) => (
          <span key={key} className="flex items-center gap-1.5">
            <svg className="size-2.5" aria-hidden>
              <rect x={0.5} y={0.5} width={9} height={9} rx={1} fill={fill} stroke={stroke} />
            </svg>
            <strong className="text-ink font-semibold tabular-nums">
              {formatCount(buckets.reduce((sum, bucket) => sum + bucket[key], 0))}
            </strong>{" "}
            {name.toLowerCase()}
          </span>
        ))}
        <span className="sm:ml-auto">Actions per {formatDuration(widthMs)}</span>
      </figcaption>
      <ResponsiveContainer height={96} initialDimension={{ width: 300, height: 96 }}>
        <BarChart
          data={buckets}
          margin={{ top: 6, right: 0, bottom: 0, left: 0 }}
          maxBarSize={24}
          aria-label="Actions over time, by verdict"
        >
          <defs>
            <pattern
              id="hatching"
              width={4}
              height={4}
              patternUnits="userSpaceOnUse"
              patternTransform="rotate(45)"
            >
              <rect width={2} height={4} fill="var(--color-bad-solid)" />
            </pattern>
          </defs>
          <CartesianGrid vertical={false} stroke="var(--color-line)" />
          <XAxis dataKey="start" tickFormatter={formatClock} minTickGap={48} height={22} {...AXIS} />
          <YAxis allowDecimals={false} tickCount={3} width={32} {...AXIS} />
          <Tooltip
            labelFormatter={(start) => formatClock(Number(start))}
            cursor={{ fill: "var(--color-hover)" }}
            contentStyle={TOOLTIP}
            itemStyle={{ color: "var(--color-ink)", padding: 0 }}
            isAnimationActive={false}
          />
          {SERIES.map(({ key, ...look }) => (
            <Bar key={key} dataKey={key} stackId="verdicts" isAnimationActive={false} {...look} />
          ))}
        </BarChart>
      </ResponsiveContainer>
    </figure>
  );
}
