import { ArrowRight } from "lucide-react";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import { withQuery } from "@/components/ui/address";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { RelativeTime } from "@/components/ui/time";
import { counted, formatCount } from "@/components/ui/words";
import { DECISIONS } from "@/components/world-model/decisions";
import { Totals } from "@/components/world-model/totals";
import { describeRouting } from "@/lib/engine/world-model/describe-routing";
import type { Shift } from "@/lib/features/world-model/back-tests/back-test-store";
import type { BackTestView } from "@/lib/features/world-model/back-tests/back-tests";

type Report = NonNullable<BackTestView["report"]>;

/** What loosens comes first. */
const SHIFTS: { shift: Shift; label: string; alarming?: boolean }[] = [
  { shift: "newly_allowed", label: "Newly allowed", alarming: true },
  { shift: "eased", label: "Held instead of denied", alarming: true },
  { shift: "newly_denied", label: "Newly denied" },
  { shift: "newly_held", label: "Newly held" },
];

const FIRST_ROWS = 5;

export function DifferenceRow({ row }: { row: Report["differences"][number] }): ReactNode {
  return (
    <li className="hover:bg-sunken relative flex gap-x-4 gap-y-1 px-3 py-2 text-sm @max-md:flex-col">
      <div className="min-w-0 grow">
        {/* In a tab of its own, so that the reader keeps their place in the report. */}
        <Link
          href={withQuery(`/intents/${row.intentId}`, { action: row.actionId })}
          target="_blank"
          prefetch={false}
          className="row-link line-clamp-2 wrap-anywhere"
        >
          <bdi className="font-medium">{row.agentName}</bdi> asked to <bdi>{row.action}</bdi>
        </Link>
        <p className="text-muted line-clamp-2 text-xs">
          <bdi>{row.reason}</bdi>
        </p>
      </div>
      <div className="text-muted flex shrink-0 items-end gap-x-3 gap-y-1 text-xs @md:flex-col">
        <span className="flex items-center gap-1">
          <Badge label={DECISIONS[row.before].label} />
          <ArrowRight className="size-3" aria-label="would become" />
          <Badge {...DECISIONS[row.after]} />
        </span>
        <RelativeTime iso={row.time} />
      </div>
    </li>
  );
}

function Group({ shift, label, report }: { shift: Shift; label: string; report: Report }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const rows = report.differences.filter((row) => row.shift === shift);
  const count = report.counts[shift];
  const rules = report.byRule
    .filter((each) => each.shift === shift)
    .map((each) => `${each.rule} (${formatCount(each.count)})`);
  return (
    <div role="group" aria-label={label} className="@container space-y-1.5">
      <p className="text-sm font-medium">
        {label}{" "}
        <span className="text-muted text-xs font-normal">
          · {rules.slice(0, FIRST_ROWS).join(", ")}
          {rules.length > FIRST_ROWS && ", and more"}
        </span>
      </p>
      {rows.length > 0 && (
        <ul className="divide-y overflow-clip rounded-lg border">
          {(showsAll ? rows : rows.slice(0, FIRST_ROWS)).map((row) => (
            <DifferenceRow key={row.actionId} row={row} />
          ))}
        </ul>
      )}
      {rows.length > FIRST_ROWS && (
        <Button size="small" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show ${formatCount(rows.length - FIRST_ROWS)} more`}
        </Button>
      )}
      {rows.length < count && (
        <p className="text-muted text-xs">
          The list has {formatCount(rows.length)} of {formatCount(count)}: the newest.
        </p>
      )}
    </div>
  );
}

export function ShiftTotals({ counts }: Pick<Report, "counts">): ReactNode {
  return <Totals totals={SHIFTS.map(({ shift, ...total }) => ({ ...total, count: counts[shift] }))} />;
}

export function ReplayGaps({
  withoutContent,
  unreadable,
}: Pick<Report, "withoutContent" | "unreadable">): ReactNode {
  return (
    <>
      {withoutContent > 0 && (
        <Notice tone="warn" title={`${counted(withoutContent, "action")} replayed with a part missing`}>
          A changed rule looks at what the log does not keep: a file’s content, a secret, or the end of a long
          text.
        </Notice>
      )}
      {unreadable > 0 && (
        <Notice tone="warn" title={`${counted(unreadable, "action")} could not be replayed`}>
          The change may decide those differently too.
        </Notice>
      )}
    </>
  );
}

export function BackTestReport({
  report,
  days,
  baseVersion,
}: {
  report: Report;
  days: number;
  baseVersion: string;
}): ReactNode {
  const { replayed, counts } = report;
  const differing = SHIFTS.reduce((sum, { shift }) => sum + counts[shift], 0);
  return (
    <div className="space-y-3">
      {report.requests.map((change) => (
        <Notice key={change.riskLevel} tone="warn" title={describeRouting(change)}>
          The actions below are judged under the grants that their requests had then.
        </Notice>
      ))}
      {report.untested.length > 0 && (
        <Notice tone="warn" title={`Not tested: the change to ${report.untested.join(", ")}`}>
          Replaying actions does not show all that it does, so read its lines.
        </Notice>
      )}
      <p role="status" className="text-sm">
        {replayed === 0
          ? `No action from the last ${counted(days, "day")} could be replayed, so this says nothing about the change.`
          : `Of ${counted(replayed, "action")} in the last ${counted(days, "day")}, ${differing === 0 ? "none" : formatCount(differing)} would be decided differently than under version ${baseVersion}.`}
      </p>
      {report.ownAgentsOnly && replayed > 0 && (
        <Notice title="Only your own agents’ differences are counted here. An approver sees all." />
      )}
      {differing > 0 && <ShiftTotals counts={counts} />}
      <ReplayGaps {...report} />
      {SHIFTS.map(
        ({ shift, label }) =>
          counts[shift] > 0 && <Group key={shift} shift={shift} label={label} report={report} />,
      )}
    </div>
  );
}
