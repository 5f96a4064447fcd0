import clsx from "clsx";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/page";
import { formatCount } from "@/components/ui/words";
import { MEASURES, type Measure, type Scope } from "@/lib/engine/gateway/measures";
import { formatUsd } from "@/lib/engine/gateway/money";
import type { SessionView } from "@/lib/features/gateway/session-view";
import { MEASURE_LABELS } from "./budget-fields";
import { RaiseBudget } from "./session-controls";

const WORDS = {
  session: { title: "This session's budget", none: "No limit. An admin sets one in the agent's settings." },
  day: {
    title: "The agent's budget for today",
    none: "No limit. One is set in the world model, under gateway.",
  },
} as const;

const NEARLY_USED = 0.8;

function Gauge({ measure, used, limit }: { measure: Measure; used: number; limit: number }): ReactNode {
  const format = measure === "usd" ? formatUsd : formatCount;
  const share = used >= limit ? 1 : used / limit;
  return (
    <div className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1.5 text-sm">
      <dt className="text-muted">{MEASURE_LABELS[measure]}</dt>
      <dd className="text-right tabular-nums">
        {format(used)} of {format(limit)}
      </dd>
      <dd aria-hidden className="bg-hover col-span-2 h-1.5 overflow-clip rounded-full">
        <div
          className={clsx(
            "h-full",
            share === 1 ? "bg-bad-solid" : share >= NEARLY_USED ? "bg-warn" : "bg-accent-solid",
          )}
          style={{ width: `${100 * share}%` }}
        />
      </dd>
    </div>
  );
}

export function BudgetCard(props: { session: SessionView; scope: Scope; mayRaise: boolean }): ReactNode {
  const { session, scope, mayRaise } = props;
  const { limits, used } = session.budgets[scope];
  const gauges = MEASURES.flatMap((measure) => {
    const limit = limits[measure];
    return limit === undefined ? (
      []
    ) : (
      <Gauge key={measure} measure={measure} used={used[measure]} limit={limit} />
    );
  });
  return (
    <Card
      title={WORDS[scope].title}
      aside={mayRaise && gauges.length > 0 && <RaiseBudget session={session} scope={scope} />}
    >
      {gauges.length > 0 ? (
        <dl className="space-y-4">{gauges}</dl>
      ) : (
        <p className="text-muted text-sm">{WORDS[scope].none}</p>
      )}
    </Card>
  );
}
