import Link from "next/link";
import type { ReactNode } from "react";
import { withQuery, type Query } from "./address";
import { segmentClasses, Segmented } from "./segmented";
import { counted } from "./words";

export const PERIODS = ["1", "7", "30", "90"];

/** Chooses the `days` of the page's address, and keeps the rest of `query`. */
export function PeriodLinks({ path, query, days }: { path: string; query: Query; days: string }): ReactNode {
  return (
    <Segmented label="Period">
      {PERIODS.map((period) => (
        <Link
          key={period}
          href={withQuery(path, { ...query, days: period })}
          prefetch={false}
          aria-current={period === days ? "true" : undefined}
          className={segmentClasses(period === days)}
        >
          {counted(Number(period), "day")}
        </Link>
      ))}
    </Segmented>
  );
}
