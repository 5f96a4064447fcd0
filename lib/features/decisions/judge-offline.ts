import type { Action } from "../../engine/action";
import type { Place } from "../../engine/effects/effect";
import type { Constraint } from "../../engine/intent/constraint";
import type { StructuredIntent } from "../../engine/intent/structured-intent";
import { judge } from "../../engine/policy/judge";
import { readsSecret, type Judgement } from "../../engine/policy/judgement";
import { DEFAULT_WORLD_MODEL_YAML } from "../../engine/world-model/default-world-model";
import { rehearse } from "../../engine/world-model/rehearse";
import { parseWorldModel, type WorldModel } from "../../engine/world-model/world-model";
import { redactText } from "../../platform/redaction/redact";

let shipped: WorldModel | undefined;

export interface OfflineIntent {
  structured: StructuredIntent;
  /** The world model lets nobody approve it, so every action is denied. */
  rejected: boolean;
  /** Call it in the order of the actions, since reading a secret bears on those that follow. */
  judge(action: Action): Judgement;
}

/** A `coding` agent's intent for `task`, taken as approved, by default under the shipped model. It looks at nothing. */
export function openOffline(
  task: string,
  place: Place,
  projectRules: Constraint[] = [],
  worldModel: WorldModel = (shipped ??= parseWorldModel(DEFAULT_WORLD_MODEL_YAML)),
): OfflineIntent {
  const rehearsal = rehearse(worldModel, {
    task: redactText(task),
    workspace: place.workspace,
    agent: { profile: "coding", mode: "enforce", home: place.home },
    now: new Date().toISOString(),
    projectRules,
  });
  let secretRead = false;
  return {
    structured: rehearsal.structured,
    rejected: rehearsal.rejected,
    judge(action) {
      const judgement = judge(rehearsal.inputFor(action, secretRead));
      secretRead ||= judgement.decision === "allow" && readsSecret(judgement);
      return judgement;
    },
  };
}
