import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { RelativeTime } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import { describeContents } from "@/lib/engine/audit/contents";
import type { ExportView } from "@/lib/features/exports/export-view";
import { describePeriod, lookOf } from "./words";

export function ExportList({ exports }: { exports: ExportView[] }): ReactNode {
  return (
    <ul className="divide-y">
      {exports.map((view) => (
        <li key={view.id} className="hover:bg-sunken relative flex items-center gap-3 px-4 py-2.5 text-sm">
          <div className="min-w-0 grow">
            <Link
              href={`/audit/exports/${view.id}`}
              prefetch={false}
              className="row-link block truncate font-medium"
            >
              {describePeriod(view.period, view.contents.timeZone)}
            </Link>
            <p className="text-muted truncate text-xs">
              {view.ref} · {view.scheduleId ? "On schedule" : view.requesterName} ·{" "}
              {describeContents(view.contents)}
            </p>
          </div>
          <span className="text-muted shrink-0 tabular-nums max-sm:hidden">
            {view.summary && counted(view.summary.counts.events, "event")}
          </span>
          <Badge {...lookOf(view)} />
          <span className="text-muted w-20 shrink-0 text-right max-sm:hidden">
            <RelativeTime iso={view.createdAt} />
          </span>
        </li>
      ))}
    </ul>
  );
}
