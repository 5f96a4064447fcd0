import { can } from "@/lib/engine/access/permissions";
import { canComplete, canMove, hasEnded } from "@/lib/engine/intent/lifecycle";
import type { IntentView } from "@/lib/features/intents/intent-view";
import type { Actor } from "@/lib/features/use-case/actor";

export type Abilities = Record<
  | "editDraft"
  | "followUp"
  | "halt"
  | "resume"
  | "complete"
  | "end"
  | "fail"
  | "reportViolation"
  | "lift"
  | "plan"
  | "nameRoles"
  | "rollBack",
  boolean
>;

/** Which controls are worth drawing for this person, on this intent as it stands. */
export function abilitiesOf({ role }: Actor, intent: IntentView): Abilities {
  const open = !hasEnded(intent.status);
  const inForce = open && intent.status !== "draft";
  const isLocal = intent.agentLocation === "local";
  return {
    editDraft: can(role, "intent:create") && intent.status === "draft",
    followUp: can(role, "intent:create") && inForce,
    halt: can(role, "intent:stop") && inForce && !intent.halted,
    resume: can(role, "intent:stop") && intent.halted,
    complete: can(role, "intent:finish") && canComplete(intent),
    end: can(role, "intent:stop") && open,
    fail: can(role, "intent:finish") && inForce,
    reportViolation: can(role, "intent:overrule") && canMove(intent, "violated"),
    rollBack: can(role, "intent:rollback") && intent.hasActed && isLocal,
    plan: can(role, "plan:submit") && inForce && isLocal,
    nameRoles: can(role, "role:name") && open && isLocal,
    lift: can(role, "intent:overrule") && inForce,
  };
}
