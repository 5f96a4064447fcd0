"use client";

import { CheckCheck } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/page";
import { formatCount } from "@/components/ui/words";
import { ApprovalList } from "./approval-list";
import { useInbox, type Inbox } from "./use-inbox";

export function LiveInbox({
  initial,
  limit,
  teamId,
}: {
  initial: Inbox;
  limit: number;
  teamId?: string;
}): ReactNode {
  const { items, total } = useInbox(initial, limit, { teamId });
  if (total === 0) {
    return (
      <EmptyState
        icon={CheckCheck}
        title={teamId ? "Nothing is waiting in this queue" : "Nothing is waiting"}
      >
        Risky requests and held actions appear here as they arrive.
      </EmptyState>
    );
  }
  return (
    <>
      <ApprovalList approvals={items} />
      {total > items.length && (
        <p className="text-muted border-t px-4 py-2.5 text-xs">
          The {items.length} most urgent of {formatCount(total)}.
        </p>
      )}
    </>
  );
}
