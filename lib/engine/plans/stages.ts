import { z } from "zod";
import { hasEnded, type IntentStatus } from "../intent/lifecycle";
import { isOpen, type PlanStatus } from "./plan";

export const STAGES = [
  "INIT",
  "OBSERVE",
  "REASON",
  "PLAN",
  "EXECUTE",
  "VERIFY",
  "SEAL",
  "RECOVER",
  "REFLECT",
] as const;
export type Stage = (typeof STAGES)[number];

export const stageViewSchema = z.object({
  stage: z.enum(STAGES),
  /** `unused`: the work went past it without needing it. */
  state: z.enum(["done", "current", "ahead", "unused"]),
});
export type StageView = z.infer<typeof stageViewSchema>;

export interface Progress {
  status: IntentStatus;
  hasActed: boolean;
  hasChanged: boolean;
  hasChecks: boolean;
  /** It is halted or being rolled back, or a step is being undone or tried again. */
  isRecovering: boolean;
  hasRecovered: boolean;
  /** Oldest first. */
  plans: readonly { status: PlanStatus; hasRun: boolean; isChecking: boolean }[];
}

const STAGE_OF_PLAN: Record<PlanStatus, Stage> = {
  designing: "REASON",
  in_review: "PLAN",
  approval_pending: "PLAN",
  running: "EXECUTE",
  verifying: "VERIFY",
  sealed: "SEAL",
  held: "RECOVER",
  cancelling: "RECOVER",
  failed: "RECOVER",
  cancelled: "RECOVER",
};

function currentStage({ status, hasChanged, isRecovering, plans }: Progress): Stage {
  if (hasEnded(status)) return "REFLECT";
  if (isRecovering) return "RECOVER";
  const plan = plans.findLast((each) => isOpen(each.status)) ?? plans.at(-1);
  const isWaiting = status === "draft" || status === "approval_pending";
  if (isWaiting && (!plan || plan.status === "designing")) return "INIT";
  if (status === "verifying") return "VERIFY";
  if (plan) return plan.isChecking ? "VERIFY" : STAGE_OF_PLAN[plan.status];
  return hasChanged ? "EXECUTE" : "OBSERVE";
}

/** Where an intent's work stands. A stage is done only if the record shows that it happened. */
export function stagesOf(progress: Progress): StageView[] {
  const { status, hasActed, hasChanged, hasChecks, hasRecovered, plans } = progress;
  const current = currentStage(progress);
  const isSealed = plans.some((plan) => plan.status === "sealed");
  const hasRun = plans.some((plan) => plan.hasRun);
  const happened: Record<Stage, boolean> = {
    INIT: true,
    OBSERVE: hasActed || hasRun,
    REASON: plans.some((plan) => plan.status !== "designing"),
    PLAN: hasRun,
    EXECUTE: hasChanged || hasRun,
    VERIFY: isSealed || (hasChecks && status === "completed"),
    SEAL: isSealed,
    RECOVER: hasRecovered || plans.some((plan) => plan.status === "failed"),
    REFLECT: false,
  };
  const reached = STAGES.indexOf(current);
  return STAGES.map((stage, index) => {
    if (stage === current) return { stage, state: "current" };
    // A new round goes through the later stages again, and recovery can come before any of them.
    if (index > reached && stage !== "RECOVER") return { stage, state: "ahead" };
    if (happened[stage]) return { stage, state: "done" };
    return { stage, state: index > reached || current === "RECOVER" ? "ahead" : "unused" };
  });
}
