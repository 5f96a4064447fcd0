import {
  Ban,
  Check,
  CircleCheck,
  CircleDashed,
  CirclePlay,
  Clock,
  OctagonAlert,
  ScanSearch,
  ShieldCheck,
  ShieldQuestionMark,
  ShieldX,
} from "lucide-react";
import type { BadgeLook } from "@/components/ui/badge";
import type { EndReason, IntentStatus } from "@/lib/engine/intent/lifecycle";
import type { VerificationView } from "@/lib/features/checks/verification-view";

export const STATUSES: Record<IntentStatus, BadgeLook> = {
  draft: { label: "Draft", icon: CircleDashed },
  approval_pending: { label: "Awaiting approval", tone: "warn", icon: Clock },
  approved: { label: "Approved", tone: "accent", icon: Check },
  executing: { label: "Running", tone: "accent", icon: CirclePlay },
  verifying: { label: "Verifying", tone: "accent", icon: ScanSearch },
  completed: { label: "Completed", tone: "good", icon: CircleCheck },
  rejected: { label: "Rejected", icon: Ban },
  violated: { label: "Violated", tone: "bad", icon: OctagonAlert },
};

export const VERIFICATIONS: Record<VerificationView["state"], BadgeLook> = {
  unverified: { label: "Unverified", icon: ShieldQuestionMark },
  pending: { label: "Not run", icon: CircleDashed },
  running: { label: "Checks running", tone: "accent", icon: CirclePlay },
  failed: { label: "Checks failed", tone: "bad", icon: ShieldX },
  verified: { label: "Verified", tone: "good", icon: ShieldCheck },
};

export const END_REASONS: Record<EndReason, string> = {
  declined: "A person declined it.",
  policy: "The world model lets nobody approve this much risk.",
  expired: "Nobody answered in time.",
  failed: "The work failed.",
  interrupted: "A person stopped it.",
};
