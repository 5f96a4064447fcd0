import { z } from "zod";

export const OPEN_STATUSES = ["draft", "approval_pending", "approved", "executing", "verifying"] as const;
export const ENDED_STATUSES = ["completed", "rejected", "violated"] as const;

export const intentStatusSchema = z.enum([...OPEN_STATUSES, ...ENDED_STATUSES]);
export type IntentStatus = z.infer<typeof intentStatusSchema>;

export const endReasonSchema = z.enum(["declined", "policy", "expired", "failed", "interrupted"]);
export type EndReason = z.infer<typeof endReasonSchema>;

const FORWARD: Partial<Record<IntentStatus, IntentStatus[]>> = {
  draft: ["approval_pending"],
  approval_pending: ["approved"],
  // Work can turn out to need no action at all.
  approved: ["executing", "verifying"],
  executing: ["verifying"],
  verifying: ["completed"],
};

export function hasEnded(status: IntentStatus): boolean {
  return ENDED_STATUSES.some((ended) => ended === status);
}

/** An intent whose checks failed stays `verifying`, and can be reported done again. */
export function canComplete(intent: { status: IntentStatus; hasActed: boolean }): boolean {
  return intent.status === "verifying" || canMove(intent, "verifying");
}

/** A violation can come to light after the end, so any intent that has acted can still become `violated`. */
export function canMove(intent: { status: IntentStatus; hasActed: boolean }, to: IntentStatus): boolean {
  if (to === "violated") return intent.hasActed && intent.status !== "violated";
  if (to === "rejected") return !hasEnded(intent.status);
  return FORWARD[intent.status]?.includes(to) ?? false;
}
