import { Check, History } from "lucide-react";
import { OUTCOMES } from "@/components/approvals/outcomes";
import type { BadgeLook } from "@/components/ui/badge";
import { capitalise } from "@/lib/engine/capture/prose";
import type { ChangeSummary } from "@/lib/features/world-model/changes/change-view";

export type ChangeStatus = ChangeSummary["status"];

export const CHANGE_STATUSES: Record<ChangeStatus, BadgeLook> = {
  pending: OUTCOMES.pending,
  applied: { label: "Applied", tone: "good", icon: Check },
  rejected: OUTCOMES.rejected,
  expired: OUTCOMES.expired,
  withdrawn: OUTCOMES.withdrawn,
  stale: { label: "Overtaken", icon: History },
};

export function describeOrigin({ source, requesterName }: ChangeSummary): string {
  return {
    request: `Proposed by ${requesterName}`,
    file: "From the watched file",
    suggestion: "Suggested by Remit",
  }[source];
}

/** The requester's first line, or else Remit's words. */
export function titleOfChange({ description, summary }: ChangeSummary): string {
  const [line = ""] = (description ?? "").split("\n");
  return line && line.length <= 200 ? line : capitalise(summary);
}
