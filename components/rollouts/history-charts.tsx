"use client";

import type { ReactNode } from "react";
import { Area, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { CHART, ChartFrame } from "@/components/anomalies/chart-frame";
import { AXIS } from "@/components/ui/chart";
import { Card } from "@/components/ui/page";
import { counted, formatCount } from "@/components/ui/words";
import { formatEvidence, inPoints } from "@/lib/engine/rollouts/advice";
import type { Look } from "@/lib/engine/rollouts/lift";
import { chartPoints, evidenceAxis, liftAxis, taskAxis, type ChartPoint } from "./geometry";
import { DECISION_INK } from "./looks";

const HEIGHT = 220;
const STILL = { dot: false, activeDot: false, isAnimationActive: false } as const;
const [DASHED, DOTTED] = ["5 4", "2 3"];

function Key({ dash, ink, children }: { dash?: string; ink: string; children: ReactNode }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5">
      <svg aria-hidden className={`h-2 w-5 ${ink}`}>
        <line x2="20" y1="4" y2="4" stroke="currentColor" strokeWidth="2" strokeDasharray={dash} />
      </svg>
      {children}
    </span>
  );
}

function Keys({ children }: { children: ReactNode }): ReactNode {
  return <figcaption className="text-muted flex flex-wrap gap-x-4 gap-y-1 text-xs">{children}</figcaption>;
}

/** The grid, the axis of tasks and the tooltip, which both charts have. */
function Frame({ tasks, describe }: { tasks: number; describe: (look: Look) => string }): ReactNode {
  return (
    <>
      <CartesianGrid vertical={false} syncWithTicks stroke="var(--color-line)" />
      <XAxis
        type="number"
        dataKey="look.tasks"
        {...taskAxis(tasks)}
        tickFormatter={formatCount}
        height={22}
        {...AXIS}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: "var(--color-line-strong)" }}
        content={({ payload }) => {
          const look = (payload[0]?.payload as ChartPoint | undefined)?.look;
          return (
            look && (
              <p className="bg-surface text-ink rounded-md border px-2 py-1 text-xs shadow-md">
                <span className="text-muted block">After {counted(look.tasks, "task")}</span>
                {describe(look)}
              </p>
            )
          );
        }}
      />
    </>
  );
}

interface Props {
  history: Look[];
  test: Look;
  worthwhileLift: number;
  threshold: number;
}

export function HistoryCharts({ history, test, worthwhileLift, threshold }: Props): ReactNode {
  const [lift, evidence] = [liftAxis(test, worthwhileLift), evidenceAxis(threshold)];
  const points = chartPoints(history, lift, evidence);
  const ink = DECISION_INK[test.decision];
  const [inkFor, inkAgainst] = [
    test.decision === "adopt" ? ink : "text-ink",
    test.decision === "reject" ? ink : "text-muted",
  ];
  const byTask = <span className="text-muted text-xs">By tasks counted</span>;
  return (
    <div className="grid gap-5 lg:grid-cols-2">
      <Card title="The lift over time" aside={byTask}>
        <ChartFrame
          label="The lift and its interval, in points"
          height={HEIGHT}
          legend={
            <Keys>
              <Key ink={ink}>Estimate, in its interval</Key>
              <Key ink="text-accent" dash={DOTTED}>
                Worthwhile: {inPoints(worthwhileLift)}
              </Key>
            </Keys>
          }
        >
          <ComposedChart data={points} {...CHART}>
            <Frame
              tasks={test.tasks}
              describe={({ low, high, estimate }) =>
                `${inPoints(low)} to ${inPoints(high)}, estimate ${inPoints(estimate)}`
              }
            />
            <YAxis {...lift} tickFormatter={inPoints} width={40} {...AXIS} />
            <Area
              dataKey="range"
              className={ink}
              stroke="none"
              fill="currentColor"
              fillOpacity={0.18}
              {...STILL}
            />
            <ReferenceLine y={0} stroke="var(--color-ink)" />
            <ReferenceLine y={worthwhileLift} stroke="var(--color-accent)" strokeDasharray={DOTTED} />
            <Line dataKey="estimate" className={ink} stroke="currentColor" strokeWidth={1.75} {...STILL} />
          </ComposedChart>
        </ChartFrame>
        <p className="text-muted text-xs">
          The band narrows as tasks come in. Nothing is proven until all of it lies on one side of zero.
        </p>
      </Card>
      <Card title="Evidence" aside={byTask}>
        <ChartFrame
          label="The evidence for and against the candidate"
          height={HEIGHT}
          legend={
            <Keys>
              <Key ink={inkFor}>For: {formatEvidence(test.evidenceFor)}</Key>
              <Key ink={inkAgainst} dash={DASHED}>
                Against: {formatEvidence(test.evidenceAgainst)}
              </Key>
              <Key ink="text-accent" dash={DOTTED}>
                Decides at {threshold}
              </Key>
            </Keys>
          }
        >
          <ComposedChart data={points} {...CHART}>
            <Frame
              tasks={test.tasks}
              describe={(look) =>
                `For ${formatEvidence(look.evidenceFor)}, against ${formatEvidence(look.evidenceAgainst)}`
              }
            />
            <YAxis scale="log" {...evidence} width={40} {...AXIS} />
            <ReferenceLine y={threshold} stroke="var(--color-accent)" strokeDasharray={DOTTED} />
            <Line
              dataKey="evidenceAgainst"
              className={inkAgainst}
              stroke="currentColor"
              strokeWidth={1.75}
              strokeDasharray={DASHED}
              {...STILL}
            />
            <Line
              dataKey="evidenceFor"
              className={inkFor}
              stroke="currentColor"
              strokeWidth={1.75}
              {...STILL}
            />
          </ComposedChart>
        </ChartFrame>
        <p className="text-muted text-xs">
          Both start at 1, on a log scale. A candidate that is no better gets its evidence to {threshold} in
          at most one rollout of {threshold}.
        </p>
      </Card>
    </div>
  );
}
