import type { ReactNode } from "react";
import { outOf } from "@/components/rollouts/figures";
import { formatCount, inPercent } from "@/components/ui/words";
import { formatUsd } from "@/lib/engine/gateway/money";
import { HOME_LIMITS } from "@/lib/engine/home/limits";
import type { OutcomePeriod } from "@/lib/features/home/get-outcome-trend";
import { Listed, To } from "./parts";
import { lastDays } from "./words";

const NOTE = "text-muted block text-xs";

/** Separate bars, and no line between them, which would suggest a trend. */
function RateBar({ successes, known, low, high }: OutcomePeriod): ReactNode {
  return (
    <div aria-hidden className="bg-hover relative my-1.5 h-1.5 rounded-full">
      <div
        className="bg-accent/35 absolute inset-y-0 rounded-full"
        style={{ left: `${100 * low}%`, right: `${100 - 100 * high}%` }}
      />
      <div
        className="bg-accent absolute -top-0.5 -ml-1.25 size-2.5 rounded-full"
        style={{ left: `${(100 * successes) / known}%` }}
      />
    </div>
  );
}

function Row({ period, label }: { period: OutcomePeriod; label: string }): ReactNode {
  const { ended, sampled, known, successes, low, high, costed, meanUsd } = period;
  return (
    <tr className="border-t align-top *:px-2 *:py-2.5 *:first:pl-4 *:last:pr-4">
      <th scope="row" className="font-normal">
        {label}
        <span className={NOTE}>
          {sampled ? `The latest ${formatCount(ended)}` : `${formatCount(ended)} ended`}
          {ended > known && `, ${formatCount(ended - known)} with no result`}
        </span>
      </th>
      <td className="w-2/5 sm:w-1/2">
        {known > 0 ? (
          <>
            <span className="flex flex-wrap items-baseline justify-between gap-x-3">
              <span className="max-sm:basis-full">
                {outOf(successes, known)} <span className="text-muted">({inPercent(successes / known)})</span>
              </span>
              <span className="text-muted text-xs">
                Likely {inPercent(low)} to {inPercent(high)}
              </span>
            </span>
            <RateBar {...period} />
          </>
        ) : (
          <span className="text-muted">No result</span>
        )}
      </td>
      <td className="text-right">
        {meanUsd === null ? (
          <span className="text-muted">{ended > 0 ? "Unknown" : "None"}</span>
        ) : (
          formatUsd(meanUsd)
        )}
        {costed > 0 && ended > costed && (
          <span className={NOTE}>Unknown for {formatCount(ended - costed)}</span>
        )}
      </td>
    </tr>
  );
}

/** `periods` are the latest first. Those before the first that has any work are left out. */
export function OutcomeTable({ periods, days }: { periods: OutcomePeriod[]; days: number }): ReactNode {
  const shown = periods.slice(0, periods.findLastIndex(({ ended }) => ended > 0) + 1);
  const failures = periods[0]?.failures ?? [];
  return (
    <>
      <table className="w-full text-left text-sm tabular-nums">
        <thead className="text-muted text-xs">
          <tr className="*:px-2 *:py-2 *:font-normal *:first:pl-4 *:last:pr-4">
            <th>Intents that ended</th>
            <th>Successes</th>
            <th className="text-right">Mean cost</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((period, back) => (
            <Row
              key={period.from}
              period={period}
              label={back === 0 ? `In ${lastDays(days)}` : `${back * days} to ${(back + 1) * days} days ago`}
            />
          ))}
        </tbody>
      </table>
      <div className="text-muted space-y-1.5 border-t px-4 py-3 text-xs">
        {failures.length > 0 && (
          <p>
            The latest that did not succeed:{" "}
            <Listed
              items={failures.map(({ id, ref }) => (
                <To key={id} href={`/intents/${id}`}>
                  {ref}
                </To>
              ))}
            />
            .
          </p>
        )}
        <p>
          A result comes from checks, a rating or a violation, never from the agent’s word. A bar is the 95%
          interval for the chance of success.
          {shown.some(({ sampled }) => sampled) &&
            ` A period counts at most its latest ${formatCount(HOME_LIMITS.outcomesInPeriod)}.`}
        </p>
      </div>
    </>
  );
}
