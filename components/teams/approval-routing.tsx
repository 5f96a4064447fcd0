import { ChevronsUp } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { RelativeTime } from "@/components/ui/time";
import type { ApprovalView } from "@/lib/features/approvals/approval-view";

export function EscalatedBadge({ approval }: { approval: ApprovalView }): ReactNode {
  return approval.escalatedAt && <Badge label="Escalated" tone="accent" icon={ChevronsUp} />;
}

/** Whose queue it is in, and since when it has been in everyone's. */
export function ApprovalRouting({ approval }: { approval: ApprovalView }): ReactNode {
  const { teamId, teamName, escalatedAt, escalationCause } = approval;
  if (!teamId && !escalatedAt) return null;
  return (
    <p className="text-muted text-sm">
      {teamId && (
        <>
          Routed to{" "}
          <Link href={`/approvals?team=${teamId}`} prefetch={false} className="link text-ink">
            <bdi>{teamName}</bdi>
          </Link>
          .{" "}
        </>
      )}
      {escalatedAt && (
        <>
          Escalated <RelativeTime iso={escalatedAt} />, as{" "}
          {escalationCause === "unanswered" ? "it had waited too long" : "too few in the team may approve it"}
          .
        </>
      )}
    </p>
  );
}
