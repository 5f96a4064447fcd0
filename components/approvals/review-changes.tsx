import type { ReactNode } from "react";
import { ChangeList } from "@/components/changes/change-list";
import { onOneLine } from "@/components/changes/describe-change";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Code, Disclosure, Exact } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { counted, formatCount } from "@/components/ui/words";
import type { ReviewedChange, RunView } from "@/lib/features/sandbox/run-view";
import { ExportPatch } from "./export-patch";
import type { Review } from "./use-review";

const STANDINGS: Record<ReviewedChange["status"], BadgeLook | undefined> = {
  ready: undefined,
  barred: { label: "Never applied", tone: "bad" },
  conflict: { label: "Changed meanwhile", tone: "warn" },
  already: { label: "Already there" },
  applying: { label: "Being applied", tone: "accent" },
  applied: { label: "Applied", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
  not_applied: { label: "Not applied" },
};

const SKIPS = {
  special: "a socket, pipe or device",
  unreadable: "unreadable",
  remit_data: "Remit's own data",
};

function standingOf({ status, note }: ReviewedChange): ReactNode {
  const look = STANDINGS[status];
  return (
    <>
      {look && <Badge {...look} />}
      {note && (
        <span className="text-muted w-full text-xs wrap-anywhere">
          <Exact text={note} />
        </span>
      )}
    </>
  );
}

function Notices({ run: { state, changes, contentKept, uncheckedBecause } }: { run: RunView }): ReactNode {
  const count = (wanted: ReviewedChange["status"]): number =>
    changes.filter(({ status }) => status === wanted).length;
  const [applied, conflicts, failed] = [count("applied"), count("conflict"), count("failed")];
  return (
    <>
      {state === "applying" && <Notice role="status" title="The changes are being applied." />}
      {state === "applied" && (
        <Notice
          tone={failed > 0 ? "bad" : "good"}
          role="status"
          title={`${counted(applied, "change")} applied to the workspace${failed > 0 ? `, and ${formatCount(failed)} failed` : ""}.`}
        />
      )}
      {conflicts > 0 && (
        <Notice
          tone="warn"
          title={`${counted(conflicts, "path")} changed in the workspace after it was copied.`}
        >
          {state === "review" ? "Applying leaves" : "Remit left"} {conflicts === 1 ? "it" : "them"} alone.
        </Notice>
      )}
      {uncheckedBecause && (
        <Notice tone="warn" title="The workspace could not be compared with these changes.">
          {uncheckedBecause}
        </Notice>
      )}
      {!contentKept && <Notice title="These files have expired, so there is no diff or patch any more." />}
    </>
  );
}

function Skipped({ skipped: { count, named } }: Pick<RunView, "skipped">): ReactNode {
  if (count === 0) return null;
  return (
    <Disclosure summary={`${counted(count, "path")} left out of the copy`}>
      <ul className="space-y-1 text-sm">
        {named.map(({ path, cause }, index) => (
          <li key={index}>
            <Code>{onOneLine(path)}</Code> <span className="text-muted">({SKIPS[cause]})</span>
          </li>
        ))}
        {count > named.length && <li>And {formatCount(count - named.length)} more.</li>}
      </ul>
    </Disclosure>
  );
}

export function ReviewChanges({ review }: { review: Review }): ReactNode {
  const { run, isChoosing, selectable, selected } = review;
  const hasAll = selected.size === selectable.size;

  /** A folder takes along what it holds. So does a file its new folders, or its folder's deletion once left out. */
  function toggle({ path }: ReviewedChange, index: number): void {
    const wanted = !selected.has(index);
    const along = run.changes.flatMap((other, at) => {
      const isAround =
        path.startsWith(`${other.path}/`) && (wanted ? other.before : other.after)?.kind !== "folder";
      return isAround || other.path.startsWith(`${path}/`) ? at : [];
    });
    review.select([index, ...along], wanted);
  }

  return (
    <section aria-label="Review" className="space-y-2.5">
      <Notices run={run} />
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="grow text-sm font-medium">
          {isChoosing
            ? `${formatCount(selected.size)} of ${counted(run.changes.length, "change")} selected`
            : counted(run.changes.length, "change")}
        </h2>
        {isChoosing && selectable.size > 1 && (
          <Button size="small" onClick={() => review.select([...selectable], !hasAll)}>
            {hasAll ? "Select none" : "Select all"}
          </Button>
        )}
        {run.mayExport && <ExportPatch runId={run.id} />}
      </div>
      <ChangeList
        changes={run.changes}
        diffPath={(_, index) => (run.contentKept ? `/sandbox-runs/${run.id}/changes/${index}` : undefined)}
        badge={standingOf}
        selection={
          isChoosing
            ? {
                isSelected: (_, index) => selected.has(index),
                canSelect: (_, index) => selectable.has(index),
                toggle,
              }
            : undefined
        }
      />
      <Skipped skipped={run.skipped} />
    </section>
  );
}
