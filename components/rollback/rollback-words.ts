import { counted } from "@/components/ui/words";
import type { RollbackView } from "@/lib/features/rollback/rollback-view";

export function titleOf({ undoesId, actorId, state, step }: RollbackView): string {
  if (state === "running") return undoesId ? "Undoing a rollback" : "Rolling back";
  if (undoesId) return "Rollback undone";
  if (step) return `Undid the step “${step.stepId}”`;
  return actorId === "system" ? "Rolled back after a violation" : "Rolled back";
}

export function outcomeOf({ state, restored, conflicts, irreversible }: RollbackView): string {
  if (state === "running") return "Under way";
  return [
    `${counted(restored.length, "path")} restored`,
    conflicts.length > 0 && `${conflicts.length} left alone`,
    irreversible.length > 0 && `${irreversible.length} not undone`,
  ]
    .filter(Boolean)
    .join(", ");
}
