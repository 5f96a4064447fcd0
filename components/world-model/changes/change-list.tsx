import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { RelativeTime } from "@/components/ui/time";
import { capitalise } from "@/lib/engine/capture/prose";
import type { ChangeSummary } from "@/lib/features/world-model/changes/change-view";
import { CHANGE_STATUSES, describeOrigin, titleOfChange } from "./statuses";

function Row({ change }: { change: ChangeSummary }): ReactNode {
  const { id, ref, status, summary, urgency, newVersion, createdAt } = change;
  return (
    <li className="hover:bg-sunken relative flex gap-x-6 gap-y-1.5 px-4 py-3 text-sm max-sm:flex-col">
      <div className="min-w-0 grow space-y-0.5">
        <Link
          href={`/world-model/changes/${id}`}
          prefetch={false}
          className="row-link line-clamp-2 font-medium"
        >
          <bdi>{titleOfChange(change)}</bdi>
        </Link>
        <p className="text-muted text-xs">
          {[ref, capitalise(summary), describeOrigin(change), newVersion && `Made version ${newVersion}`]
            .filter(Boolean)
            .join(" · ")}
        </p>
      </div>
      <div className="text-muted flex shrink-0 items-end justify-between gap-1.5 text-xs sm:flex-col sm:justify-start">
        <span className="flex gap-1.5">
          {status === "pending" && urgency === "critical" && <Badge label="Urgent" tone="bad" />}
          <Badge {...CHANGE_STATUSES[status]} />
        </span>
        <RelativeTime iso={createdAt} />
      </div>
    </li>
  );
}

export function ChangeList({ changes }: { changes: ChangeSummary[] }): ReactNode {
  return (
    <ul className="divide-y">
      {changes.map((change) => (
        <Row key={change.id} change={change} />
      ))}
    </ul>
  );
}
