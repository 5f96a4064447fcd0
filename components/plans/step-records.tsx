import { Check, X } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Time } from "@/components/ui/time";
import { capitalise } from "@/lib/engine/capture/prose";
import type { StepDetail } from "@/lib/features/plans/read-plans";

/** Who did what in each phase, why, and with what result. */
export function StepRecords({ records }: Pick<StepDetail, "records">): ReactNode {
  const hasAttempts = records.some(({ attempt }) => attempt > 1);
  return (
    <ol aria-label="Records" className="space-y-2.5 text-sm">
      {records.map(({ phase, attempt, whoName, what, why, ok, result, rollbackId, at }, index) => (
        <li key={index} className="grid gap-x-3 gap-y-1 sm:grid-cols-[5.5rem_minmax(0,1fr)]">
          <span className="flex">
            <Badge label={capitalise(phase)} icon={ok ? Check : X} tone={ok ? "neutral" : "bad"} />
            {!ok && <span className="sr-only">failed</span>}
          </span>
          <div>
            <p>
              <bdi className="font-medium">{whoName}</bdi> <bdi>{what}</bdi>. <bdi>{result}</bdi>{" "}
              {rollbackId && (
                <Link href={`/rollbacks/${rollbackId}`} prefetch={false} className="link">
                  See what was restored
                </Link>
              )}
            </p>
            <p className="text-muted text-xs">
              <Time iso={at} format="clock" />
              {hasAttempts && ` · attempt ${attempt}`}
              {why && <bdi> · Why: {why}</bdi>}
            </p>
          </div>
        </li>
      ))}
    </ol>
  );
}
