import type { Action } from "../../engine/action";
import { captureRequest } from "../../engine/capture/capture-request";
import { analyseAction } from "../../engine/effects/analyse-action";
import type { Place } from "../../engine/effects/effect";
import type { Constraint } from "../../engine/intent/constraint";
import type { StructuredIntent } from "../../engine/intent/structured-intent";
import { judge } from "../../engine/policy/judge";
import { readsSecret, type JudgedIntent, type Judgement } from "../../engine/policy/judgement";
import { approvalRule } from "../../engine/world-model/approval-rule";
import { DEFAULT_WORLD_MODEL_YAML } from "../../engine/world-model/default-world-model";
import { parseWorldModel } from "../../engine/world-model/world-model";
import { redactText } from "../../platform/redaction/redact";

const worldModel = parseWorldModel(DEFAULT_WORLD_MODEL_YAML);
const NEVER = "9999-12-31T00:00:00.000Z";

export interface OfflineIntent {
  structured: StructuredIntent;
  /** The world model lets nobody approve it, so every action is denied. */
  rejected: boolean;
  /** Call it in the order of the actions, since reading a secret bears on those that follow. */
  judge(action: Action): Judgement;
}

/** A `coding` agent's intent for `task`, taken as approved, under the default world model. It looks at nothing. */
export function openOffline(task: string, place: Place, projectRules: Constraint[] = []): OfflineIntent {
  const captured = captureRequest({ rawInput: redactText(task), source: "text", place });
  const structured = { ...captured, constraints: [...captured.constraints, ...projectRules] };
  const rejected = approvalRule(worldModel, structured.riskLevel).mode === "rejected";
  const intent: JudgedIntent = {
    status: rejected ? "rejected" : "executing",
    halted: false,
    workspace: place.workspace,
    constraints: structured.constraints,
    grants: rejected ? [] : structured.permissions.map((permission) => ({ expiresAt: NEVER, ...permission })),
    expectedBehavior: structured.expectedBehavior,
  };
  const agent = { profile: "coding", mode: "enforce", home: place.home } as const;
  const facts = { now: new Date().toISOString(), secretRead: false };

  return {
    structured,
    rejected,
    judge(action) {
      const effects = analyseAction(action, place);
      const judgement = judge({ action, effects, intent, agent, worldModel, facts });
      facts.secretRead ||= judgement.decision === "allow" && readsSecret(judgement);
      return judgement;
    },
  };
}
