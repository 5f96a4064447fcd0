import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { PLAN_LIMITS } from "../../engine/plans/limits";
import { planSchema, stepActionsSchema } from "../../engine/plans/plan";
import { reasonSchema, requiredText } from "../../engine/text";
import type { HandoffKind } from "./handoff-store";

export const findingsSchema = z
  .array(requiredText(LIMITS.reasonChars).trim())
  .max(PLAN_LIMITS.findingsPerAnswer, `must have at most ${PLAN_LIMITS.findingsPerAnswer} items`);

const summary = reasonSchema.optional();

const judgement = z
  .object({ passed: z.boolean(), findings: findingsSchema.default([]), summary })
  .refine(({ passed, findings }) => passed || findings.length > 0, {
    path: ["findings"],
    error: "must say what is wrong with what does not pass",
  });

/** What each kind of handoff is answered with. */
export const ANSWERS = {
  design: z.object({ plan: planSchema, summary }),
  review: judgement,
  release: judgement,
  /** Remit applies `actions`, after whatever the engineer has done itself. */
  implement: z.object({ actions: stepActionsSchema.default([]), summary }),
  verify: judgement,
} as const satisfies Record<HandoffKind, z.ZodType>;

const ACTION_FORMS =
  'An action is a shell command as a string, {"type": "file_write", "parameters": {"path": "…", "content": "the whole file"}}, or {"type": "file_delete", "parameters": {"path": "…"}}. Paths are relative to the workspace.';
const JUDGEMENT_FORM =
  'Answer with {"passed": true or false, "findings": ["each thing that is wrong"], "summary": "…"}. What does not pass needs a finding.';

/** What an agent is told with each kind, so that one which knows nothing of Remit can take part. */
export const INSTRUCTIONS: Record<HandoffKind, string> = {
  design: [
    "You are the architect. Design a plan for the request, and change nothing yourself.",
    "If there are findings, an earlier plan failed for those reasons. What its finished steps changed is still there.",
    'Answer with {"plan": {"title": "…", "steps": [{"id": "…", "why": "…", "needs": ["ids of earlier steps"], "owns": ["each path that it changes"], "task": "what the engineer is to do", "check": "a command that exits with 0 once the step has worked"}]}, "summary": "…"}.',
    `In place of "task", a step may list its "actions". ${ACTION_FORMS}`,
    "Two steps may own the same path only if one needs the other.",
  ].join(" "),
  review: `You are the architect. Decide whether this plan is the right design for the request, and change nothing. ${JUDGEMENT_FORM}`,
  release: `You are the coordinator. Decide whether this plan should run now, and change nothing. ${JUDGEMENT_FORM}`,
  implement: `You are the engineer. Carry out the step's task, changing only what the step owns. Remit then runs its check. Answer with {"actions": [whatever Remit is still to apply for you], "summary": "…"}. ${ACTION_FORMS}`,
  verify: `You are the verifier. Decide from the evidence and the diffs whether the work does what was asked, safely and with no regression, and change nothing. Passing it certifies it. ${JUDGEMENT_FORM}`,
};
