import Link from "next/link";
import type { ReactNode } from "react";
import { withQuery } from "@/components/ui/address";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/code";
import { Time } from "@/components/ui/time";
import { describeOrigin, titleOfChange } from "@/components/world-model/changes/statuses";
import { capitalise } from "@/lib/engine/capture/prose";
import type { OutputOf } from "@/lib/features/use-cases";
import type { SnapshotView } from "@/lib/features/world-model/snapshots/snapshots";
import { RestoreDialog, TestRestoreButton } from "./history-actions";
import { SnapshotFacts } from "./snapshot-facts";

interface Props {
  entry: OutputOf<"listVersions">["items"][number];
  snapshot: SnapshotView | undefined;
  /** Its snapshot's facts are shown from the start. */
  isOpen: boolean;
  inForce: boolean;
  mayRestore: boolean;
  mayTest: boolean;
}

export function VersionRow({
  entry: { version, createdAt, change },
  snapshot,
  isOpen,
  inForce,
  mayRestore,
  mayTest,
}: Props): ReactNode {
  const notes = change
    ? [
        capitalise(change.summary),
        describeOrigin(change),
        change.decidedByName && `Approved by ${change.decidedByName}`,
      ]
    : [];
  return (
    <li className="flex items-start gap-x-4 gap-y-1.5 px-4 py-3 text-sm max-sm:flex-col">
      <span className="w-12 shrink-0 font-semibold tabular-nums">{version}</span>
      <div className="min-w-0 grow space-y-1 max-sm:w-full">
        <p className="font-medium">
          {change ? (
            <Link href={`/world-model/changes/${change.id}`} prefetch={false} className="link">
              <bdi>{titleOfChange(change)}</bdi>
            </Link>
          ) : (
            "The first version"
          )}
        </p>
        <p className="text-muted text-xs">
          {notes.map((note) => note && `${note} · `)}
          <Time iso={createdAt} />
        </p>
        {snapshot && (
          <Disclosure
            summary={`Snapshot ${snapshot.id}${snapshot.archived ? ", archived" : ""}`}
            isOpen={isOpen}
          >
            <div className="space-y-3">
              <SnapshotFacts snapshot={snapshot} />
              {mayTest && <TestRestoreButton id={snapshot.id} />}
            </div>
          </Disclosure>
        )}
      </div>
      <div className="flex shrink-0 flex-wrap items-center gap-2 max-sm:max-w-full">
        {snapshot?.rollbackTested === false && <Badge label="Test restore failed" tone="bad" />}
        <ButtonLink
          href={withQuery("/world-model/document", { version })}
          size="small"
          variant="quiet"
          aria-label={`Read version ${version}`}
        >
          Read
        </ButtonLink>
        {inForce ? (
          <Badge label="In force" tone="good" />
        ) : (
          <>
            <ButtonLink
              href={withQuery("/world-model/history", { from: version })}
              size="small"
              variant="quiet"
            >
              Compare with now
            </ButtonLink>
            {mayRestore && <RestoreDialog version={version} snapshotId={snapshot?.id} />}
          </>
        )}
      </div>
    </li>
  );
}
