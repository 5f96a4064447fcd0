import Link from "next/link";
import type { ReactNode } from "react";
import { withQuery } from "@/components/ui/address";
import { ButtonLink } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/code";
import { counted, formatCount } from "@/components/ui/words";
import type { OutputOf } from "@/lib/features/use-cases";

interface Props {
  summary: OutputOf<"summarisePeriod">;
  period: Record<"from" | "to" | "timeZone", string | undefined>;
}

export function PeriodSummary({ summary: { counts }, period }: Props): ReactNode {
  const { from, to, timeZone = "UTC" } = period;
  const bounds = [from && `from ${from}`, to && `to ${to}`].filter(Boolean).join(" ");
  const exportLink = (
    <ButtonLink href={withQuery("/audit/exports", period)} size="small">
      Export this period
    </ButtonLink>
  );
  return (
    <section aria-label="Period" className="text-sm">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
        <p>
          {bounds ? `The period ${bounds} (${timeZone})` : "The whole log"} holds{" "}
          <strong className="font-semibold">{counted(counts.events, "event")}</strong> in all.
        </p>
        {exportLink}
      </div>
      {counts.events > 0 && (
        <Disclosure summary="By type">
          <dl className="gap-x-8 sm:columns-2 lg:columns-3">
            {Object.entries(counts.byType).map(([type, count]) => (
              <div key={type} className="flex break-inside-avoid justify-between gap-3 py-0.5">
                <dt>
                  <Link
                    href={withQuery("/audit", { ...period, type })}
                    prefetch={false}
                    className="link font-mono text-xs"
                  >
                    {type}
                  </Link>
                </dt>
                <dd className="tabular-nums">{formatCount(count)}</dd>
              </div>
            ))}
          </dl>
        </Disclosure>
      )}
    </section>
  );
}
