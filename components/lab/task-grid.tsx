import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { withQuery, type Query } from "@/components/ui/address";
import { Badge, TONES } from "@/components/ui/badge";
import { Exact } from "@/components/ui/code";
import { counted } from "@/components/ui/words";
import type { TaskRow } from "@/lib/features/benchmarks/read-observations";
import type { ResultView } from "@/lib/features/benchmarks/result-store";
import { lookOfAttempt } from "./looks";
import { WideTable } from "./wide-table";

interface Place {
  result: ResultView;
  /** The report's own parameters, for the way back. */
  kept: Query;
}

function Cell({ attempts, result, kept }: Place & Pick<TaskRow, "attempts">): ReactNode {
  const violations = attempts.reduce((sum, attempt) => sum + attempt.violations, 0);
  const missing = result.repeats - attempts.length;
  const remarks = [
    violations > 0 && counted(violations, "violation"),
    missing > 0 && `${missing} missing`,
    attempts.some(({ standing }) => standing === "contradicted") && "contradicted",
  ].filter(Boolean);
  return (
    <div className="flex flex-wrap items-center gap-1">
      {attempts.map((attempt) => {
        const { task, configuration, repeat } = attempt;
        const { label, tone, icon: Icon } = lookOfAttempt(attempt);
        return (
          <Link
            key={repeat}
            href={withQuery(`/lab/${result.id}/observation`, { task, configuration, repeat, ...kept })}
            prefetch={false}
            title={label}
            aria-label={`${label}: ${task}, ${configuration}, attempt ${repeat}`}
            className={clsx(
              "inline-flex h-6 min-w-6 items-center justify-center gap-1 rounded text-xs font-medium whitespace-nowrap hover:ring-1",
              result.repeats === 1 && "px-1.5",
              TONES[tone],
            )}
          >
            <Icon className="size-3.5" aria-hidden />
            {result.repeats === 1 && label}
          </Link>
        );
      })}
      {remarks.length > 0 && <span className="text-muted ml-1 text-xs">{remarks.join(", ")}</span>}
    </div>
  );
}

/** With repeats, an attempt has room only for its icon, and a phone shows no tooltip. */
function Legend({ tasks }: { tasks: readonly TaskRow[] }): ReactNode {
  const looks = new Set(tasks.flatMap(({ attempts }) => attempts.map(lookOfAttempt)));
  return (
    <p className="flex flex-wrap gap-1.5 border-b px-4 py-2">
      {[...looks].map((look) => (
        <Badge key={look.label} {...look} />
      ))}
    </p>
  );
}

export function TaskGrid({ tasks, ...place }: Place & { tasks: readonly TaskRow[] }): ReactNode {
  const { configurations, repeats } = place.result;
  return (
    <>
      {repeats > 1 && <Legend tasks={tasks} />}
      <WideTable
        label="Observations"
        headings={["Task", ...configurations.map((name) => <Exact key={name} text={name} />)]}
      >
        {tasks.map(({ id, attempts }) => (
          <tr key={id}>
            <th scope="row" className="min-w-22">
              <Exact text={id} />
            </th>
            {configurations.map((name) => (
              <td key={name} className="min-w-21">
                <Cell attempts={attempts.filter(({ configuration }) => configuration === name)} {...place} />
              </td>
            ))}
          </tr>
        ))}
      </WideTable>
    </>
  );
}
