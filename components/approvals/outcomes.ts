import { Ban, Check, Clock, Undo2 } from "lucide-react";
import type { BadgeLook } from "@/components/ui/badge";
import type { ApprovalView } from "@/lib/features/approvals/approval-view";

export const OUTCOMES: Record<ApprovalView["status"], BadgeLook> = {
  pending: { label: "Waiting", tone: "warn", icon: Clock },
  approved: { label: "Approved", tone: "good", icon: Check },
  rejected: { label: "Refused", tone: "bad", icon: Ban },
  expired: { label: "Expired", icon: Clock },
  withdrawn: { label: "Withdrawn", icon: Undo2 },
};

export function approvalsSoFar({ votes }: ApprovalView): number {
  return votes.filter((vote) => vote.counts && vote.decision === "approve").length;
}
