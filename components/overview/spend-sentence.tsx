import type { ReactNode } from "react";
import { counted } from "@/components/ui/words";
import { formatUsd } from "@/lib/engine/gateway/money";
import type { Spend } from "@/lib/features/gateway/session-view";
import { To } from "./parts";
import { lastDays } from "./words";

/** Spend is kept by the day in UTC, so one day is today. */
export function SpendSentence({
  spend: { requests, usd, unknownCost },
  days,
}: {
  spend: Spend;
  days: number;
}): ReactNode {
  const [href, when] = [`/sessions?days=${days}`, days === 1 ? "today" : `in ${lastDays(days)}`];
  if (requests === 0)
    return (
      <>
        Their cost is unknown, since no model request came through <To href={href}>the gateway</To> {when}.
      </>
    );
  const unknown = <To href={href}>{counted(unknownCost, "request")} of unknown cost</To>;
  if (unknownCost >= requests)
    return (
      <>
        They made {unknown} {when}.
      </>
    );
  return (
    <>
      They spent <To href={href}>{formatUsd(usd)}</To> through the gateway {when}
      {unknownCost > 0 && <>, apart from {unknown}</>}.
    </>
  );
}
