import type { ReactElement, ReactNode } from "react";
import { ResponsiveContainer, XAxis } from "recharts";
import { AXIS } from "@/components/ui/chart";
import { useHydrated } from "@/components/ui/use-hydrated";
import { labelTimes } from "./time-labels";

/** Its points are links, so Recharts' own keyboard handling is left off. */
export const CHART = { accessibilityLayer: false, margin: { top: 10, right: 14, bottom: 0, left: 0 } };

/** Points stand side by side, each with its index as `x`, since agents work in bursts that a time axis would pile up. */
export function OrderAxis({ points }: { points: readonly { at: string }[] }): ReactNode {
  const labels = labelTimes(points.map(({ at }) => Date.parse(at) || 0));
  return (
    <XAxis
      type="number"
      dataKey="x"
      domain={[0, points.length - 1]}
      allowDecimals={false}
      padding={{ left: 12, right: 4 }}
      ticks={[...labels.keys()]}
      tickFormatter={(x: number) => labels.get(x) ?? ""}
      minTickGap={48}
      height={22}
      {...AXIS}
    />
  );
}

/** A chart is drawn only in the browser, which knows the reader's time zone. */
export function ChartFrame({
  label,
  height,
  legend,
  children,
}: {
  label: string;
  height: number;
  legend: ReactNode;
  children: ReactElement;
}): ReactNode {
  const hydrated = useHydrated();
  return (
    <figure aria-label={label} className="space-y-2">
      {legend}
      <div style={{ height }}>
        {hydrated && (
          <ResponsiveContainer height={height} initialDimension={{ width: 300, height }}>
            {children}
          </ResponsiveContainer>
        )}
      </div>
    </figure>
  );
}
