import {
  BadgeCheck,
  Ban,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePlay,
  CircleSlash,
  CircleX,
  Clock,
  DraftingCompass,
  Eye,
  Hand,
  Hourglass,
  RotateCw,
  ScanSearch,
  Send,
  ShieldOff,
  SkipForward,
  Undo2,
} from "lucide-react";
import type { BadgeLook } from "@/components/ui/badge";
import type { FailureClass } from "@/lib/engine/plans/failure";
import type { Part, PlanFault, PlanStatus, StepStatus } from "@/lib/engine/plans/plan";
import type { Decision } from "@/lib/engine/policy/judgement";

export const PLAN_STATUSES: Record<PlanStatus, BadgeLook> = {
  designing: { label: "Being designed", tone: "accent", icon: DraftingCompass },
  in_review: { label: "In review", tone: "accent", icon: Eye },
  approval_pending: { label: "Awaiting approval", tone: "warn", icon: Clock },
  running: { label: "Running", tone: "accent", icon: CirclePlay },
  verifying: { label: "Verifying", tone: "accent", icon: ScanSearch },
  held: { label: "Held", tone: "warn", icon: Hand },
  cancelling: { label: "Cancelling", icon: Undo2 },
  sealed: { label: "Sealed", tone: "good", icon: BadgeCheck },
  failed: { label: "Failed", tone: "bad", icon: CircleX },
  cancelled: { label: "Cancelled", icon: Ban },
};

/** Those that most need a person's eye come first. */
export const STEP_STATUSES: Record<StepStatus, BadgeLook> = {
  held: { label: "Held", tone: "warn", icon: Hand },
  failed: { label: "Failed", tone: "bad", icon: CircleX },
  undoing: { label: "Undoing", tone: "warn", icon: Undo2 },
  retrying: { label: "Retrying", tone: "warn", icon: RotateCw },
  running: { label: "Running", tone: "accent", icon: CirclePlay },
  checking: { label: "Checking", tone: "accent", icon: ScanSearch },
  handed: { label: "Handed over", tone: "accent", icon: Send },
  waiting: { label: "Waiting", icon: Hourglass },
  ready: { label: "Ready", icon: CircleDot },
  pending: { label: "Not started", icon: CircleDashed },
  blocked: { label: "Blocked", icon: CircleSlash },
  cancelled: { label: "Cancelled", icon: Ban },
  skipped: { label: "Skipped", icon: SkipForward },
  done: { label: "Done", tone: "good", icon: CircleCheck },
};

/** How an action was judged before its plan began. */
export const FORECASTS: Record<Decision, BadgeLook> = {
  deny: { label: "Denied", tone: "bad", icon: Ban },
  ask: { label: "Needs approval", tone: "warn", icon: Clock },
  allow: { label: "Allowed", tone: "good", icon: CircleCheck },
};

export const UNSANDBOXED: BadgeLook = { label: "Outside the sandbox", tone: "warn", icon: ShieldOff };

export const PART_NAMES: Record<Part, string> = { apply: "Action", check: "Check", undo: "Undo" };

export const FAULTS: Record<PlanFault, string> = {
  denied: "Part of the plan is denied",
  design_refused: "Its design was refused",
  refused: "A person refused it",
  expired: "Nobody approved it in time",
  step_failed: "A step failed",
  not_certified: "The verifier did not certify the work",
};

export const FAILURES: Record<FailureClass, string> = {
  recoverable: "A recoverable failure",
  fatal: "A fatal failure",
  ambiguous: "An ambiguous failure: its outcome is not known",
};
