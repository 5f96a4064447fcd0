import type { Action } from "../action";
import { captureRequest } from "../capture/capture-request";
import { analyseAction } from "../effects/analyse-action";
import type { Constraint } from "../intent/constraint";
import type { StructuredIntent } from "../intent/structured-intent";
import type { JudgeInput } from "../policy/judge-input";
import type { JudgedAgent, JudgedIntent } from "../policy/judgement";
import { approvalRule } from "./approval-rule";
import { placeUnder, type WorldModel } from "./world-model";

const NEVER = "9999-12-31T00:00:00.000Z";

export const EXAMPLE_PLACE = { workspace: "/home/agent/project", home: "/home/agent" } as const;

export interface Stage {
  /** Already redacted. */
  task: string;
  workspace: string;
  agent: JudgedAgent;
  now: string;
  projectRules?: readonly Constraint[];
}

export interface Rehearsal {
  structured: StructuredIntent;
  /** The world model lets nobody approve the task, so every action is denied. */
  rejected: boolean;
  inputFor(action: Action, secretRead?: boolean): JudgeInput;
}

/** An intent for the task, taken as approved. Nothing is looked at, so links are not followed. */
export function rehearse(worldModel: WorldModel, stage: Stage): Rehearsal {
  const { task: rawInput, workspace, agent, now, projectRules = [] } = stage;
  const place = placeUnder(worldModel, { workspace, home: agent.home });
  const captured = captureRequest({ rawInput, source: "text", place });
  const structured = { ...captured, constraints: [...captured.constraints, ...projectRules] };
  const rejected = approvalRule(worldModel, structured.riskLevel).mode === "rejected";
  const intent: JudgedIntent = {
    status: rejected ? "rejected" : "executing",
    halted: false,
    workspace,
    constraints: structured.constraints,
    grants: rejected ? [] : structured.permissions.map((permission) => ({ expiresAt: NEVER, ...permission })),
    expectedBehavior: structured.expectedBehavior,
    request: { rawInput, structured },
  };
  return {
    structured,
    rejected,
    inputFor: (action, secretRead = false) => ({
      action,
      effects: analyseAction(action, place),
      intent,
      agent,
      worldModel,
      facts: { now, secretRead },
    }),
  };
}

/** A task that grants and forbids nothing. */
export const PLAIN_TASK = "Work on the code";

export const asAction = (given: string | Action): Action =>
  typeof given === "string" ? { type: "command_execution", parameters: { command: given } } : given;
