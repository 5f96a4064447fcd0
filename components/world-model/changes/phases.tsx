import { CircleCheck, CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import { RelativeTime } from "@/components/ui/time";
import { counted, formatCount } from "@/components/ui/words";
import type { Reports } from "@/lib/features/world-model/changes/change-store";

interface Phase {
  name: string;
  report: { at: string; lines: string[] } | undefined;
}

const NAMED = 10;

function named(agents: { name: string }[]): string {
  const more = agents.length > NAMED ? ` and ${formatCount(agents.length - NAMED)} more` : "";
  return (
    agents
      .slice(0, NAMED)
      .map(({ name }) => name)
      .join(", ") + more || "no agent"
  );
}

function phasesOf({ request, evidence, validation, snapshot, update, postChange }: Reports): Phase[] {
  const accepted = evidence.items.filter((item) => item.accepted).length;
  return [
    {
      name: "Request",
      report: { at: request.at, lines: [`It affects ${named(request.affectedAgents)}.`, ...request.notes] },
    },
    {
      name: "Evidence",
      report: {
        at: evidence.at,
        lines: [
          `${accepted} of ${counted(evidence.items.length, "item")} accepted, with ${counted(evidence.gaps.length, "gap")}. Remit does not open the documents.`,
        ],
      },
    },
    {
      name: "Validation",
      report: {
        at: validation.at,
        lines: [
          `Valid on version ${validation.against}, with ${counted(validation.warnings.length, "warning")}.`,
          `${counted(validation.invariants, "rule")}, ${formatCount(validation.enforced)} enforced.`,
        ],
      },
    },
    {
      name: "Snapshot",
      report: snapshot && {
        at: snapshot.at,
        lines: [
          `${snapshot.snapshotId} was taken, and ${snapshot.restoreTested ? "passed" : "failed"} its test restore.`,
        ],
      },
    },
    {
      name: "Update",
      report: update && {
        at: update.at,
        lines: [
          `Version ${update.from} became ${update.to}.`,
          ...(update.rebased ? ["It was made again on top of changes that came first."] : []),
        ],
      },
    },
    {
      name: "Check and notice",
      report: postChange && {
        at: postChange.at,
        lines: [
          `It reads back valid, with ${counted(postChange.invariants, "rule")} and ${counted(postChange.warnings, "warning")}.`,
          `Notice went to ${named(postChange.notified)}.`,
        ],
      },
    },
  ];
}

export function Phases({ reports, waiting }: { reports: Reports; waiting: boolean }): ReactNode {
  return (
    <ol className="space-y-3.5 text-sm">
      {phasesOf(reports).map(({ name, report }) => (
        <li key={name} className="flex gap-2.5">
          {report ? (
            <CircleCheck className="text-good mt-0.5 size-4 shrink-0" aria-hidden />
          ) : (
            <CircleDashed className="text-muted mt-0.5 size-4 shrink-0" aria-hidden />
          )}
          <div className="min-w-0 grow">
            <p className="flex justify-between gap-2 font-medium">
              {name}
              {report && (
                <span className="text-muted text-xs leading-5 font-normal">
                  <RelativeTime iso={report.at} />
                </span>
              )}
            </p>
            <p className="text-muted text-xs">
              {report?.lines.join(" ") ?? (waiting ? "Follows the approval." : "Never reached.")}
            </p>
          </div>
        </li>
      ))}
    </ol>
  );
}
