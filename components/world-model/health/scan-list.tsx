import { ScanSearch } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import { EmptyState } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import type { OutputOf } from "@/lib/features/use-cases";

type Scan = OutputOf<"listScans">["items"][number];

function lookOf({ findings }: Scan): BadgeLook {
  if (findings === undefined) return { label: "Running" };
  return findings > 0
    ? { label: counted(findings, "finding"), tone: "warn" }
    : { label: "No findings", tone: "good" };
}

export function ScanList({ scans }: { scans: Scan[] }): ReactNode {
  if (scans.length === 0) {
    return (
      <EmptyState icon={ScanSearch} title="No scan yet">
        A scan looks for decisions, agents and files that the world model does not account for.
      </EmptyState>
    );
  }
  return (
    <ul className="divide-y">
      {scans.map((scan) => (
        <li
          key={scan.id}
          className="hover:bg-sunken relative flex flex-wrap items-center gap-x-3 px-4 py-2.5 text-sm"
        >
          <Link href={`/world-model/scans/${scan.id}`} prefetch={false} className="row-link font-medium">
            <Time iso={scan.createdAt} />
          </Link>
          <span className="text-muted grow text-xs">
            {scan.requesterId === "system" ? "Scheduled" : `By ${scan.requesterName}`}
          </span>
          <Badge {...lookOf(scan)} />
        </li>
      ))}
    </ul>
  );
}
