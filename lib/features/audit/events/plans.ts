import { z } from "zod";
import { failureClassSchema } from "../../../engine/plans/failure";
import { planFaultSchema, planStatusSchema, stepStatusSchema } from "../../../engine/plans/plan";
import { agentRoleSchema, SHAPE_WORDS, shapeOf } from "../../../engine/plans/roles";
import { decisionSchema } from "../../../engine/policy/judgement";
import { riskLevelSchema } from "../../../engine/risk";
import { because, counted, event, quote, type Sentences } from "./event-shape";

const id = z.string();
const text = z.string();
const count = z.number();
const step = { planId: id, position: count };

export const phaseSchema = z.enum(["read", "propose", "apply", "verify", "undo"]);
export const handoffKindSchema = z.enum(["design", "review", "release", "implement", "verify"]);
export const handoffStateSchema = z.enum(["open", "answered", "declined", "unanswered", "withdrawn"]);

export const PLAN_EVENTS = {
  "roles.named": event({ architect: id, engineer: id, verifier: id, coordinator: id.optional() }, {}),
  "plan.submitted": event(
    {
      planId: id,
      round: count,
      planHash: text,
      steps: count,
      decision: decisionSchema,
      riskLevel: riskLevelSchema,
    },
    { title: text.optional(), runbook: text.optional() },
  ),
  "plan.moved": event(
    { planId: id, round: count, to: planStatusSchema, fault: planFaultSchema.optional() },
    { detail: text.optional() },
  ),
  /** `stopped`: the actions that were running. */
  "plan.cancelled": event({ planId: id, stopped: z.array(id) }, { reason: text.optional() }),
  "plan.steered": event(
    { planId: id, position: count.optional(), verb: z.enum(["retry", "skip"]) },
    { stepId: text.optional(), reason: text.optional() },
  ),
  "plan.finding": event({ planId: id, role: agentRoleSchema.optional() }, { findings: z.array(text) }),
  "plan.sealed": event({ planId: id, statementHash: text, signature: text, certifiedBy: id.optional() }, {}),
  /** The `seq` of one that gives a lease is that lease's fencing token. */
  "step.moved": event(
    { ...step, to: stepStatusSchema, failure: failureClassSchema.optional() },
    { stepId: text, detail: text.optional() },
  ),
  /** Its actor is who did it. */
  "step.recorded": event(
    { ...step, attempt: count, phase: phaseSchema, ok: z.boolean(), rollbackId: id.optional() },
    { stepId: text, what: text, why: text.optional(), result: text },
  ),
  "handoff.opened": event(
    { handoffId: id, planId: id, position: count.optional(), kind: handoffKindSchema, agentId: id },
    {},
  ),
  "handoff.closed": event(
    {
      handoffId: id,
      planId: id,
      kind: handoffKindSchema,
      state: handoffStateSchema,
      passed: z.boolean().optional(),
    },
    { summary: text.optional(), servedBy: text.optional() },
  ),
} as const;

const PLAN_MOVES: Record<z.infer<typeof planStatusSchema>, string> = {
  designing: "The plan is with the architect.",
  in_review: "The plan is in review.",
  approval_pending: "The plan waits for approval.",
  running: "The plan is running.",
  verifying: "Every step is over, and the work went to the verifier.",
  held: "The plan is held for a person.",
  cancelling: "The plan is being cancelled.",
  sealed: "The plan is sealed.",
  failed: "The plan failed.",
  cancelled: "The plan is cancelled.",
};

const STEP_MOVES: Record<z.infer<typeof stepStatusSchema>, string> = {
  pending: "waits for the steps that it needs",
  ready: "is ready",
  waiting: "waits for its turn",
  handed: "went to the engineer",
  running: "took its lease",
  checking: "took its lease, to be checked",
  retrying: "will be tried again",
  undoing: "is being undone",
  held: "is held for a person",
  done: "is done",
  skipped: "was skipped",
  failed: "failed",
  blocked: "will not run",
  cancelled: "was cancelled",
};

/** Each completes "… was asked to". */
export const HANDOFF_WORDS: Record<z.infer<typeof handoffKindSchema>, { role: string; task: string }> = {
  design: { role: "architect", task: "design a plan" },
  review: { role: "architect", task: "review the plan's design" },
  release: { role: "coordinator", task: "release the plan" },
  implement: { role: "engineer", task: "carry out a step" },
  verify: { role: "verifier", task: "verify the work" },
};

const withDetail = (sentence: string, detail: string | undefined): string =>
  `${sentence} ${detail ?? ""}`.trim();

export const PLAN_SENTENCES: Sentences<typeof PLAN_EVENTS> = {
  "roles.named": ({ facts }, actor) => `${actor} named ${SHAPE_WORDS[shapeOf(facts)]}.`,
  "plan.submitted": ({ facts, content }, actor) => {
    const title = content.title === undefined ? "" : `, ${quote(content.title)}`;
    return `${actor} submitted a plan of ${counted(facts.steps, "step")}${title}.`;
  },
  "plan.moved": ({ facts, content }) => withDetail(PLAN_MOVES[facts.to], content.detail),
  "plan.cancelled": ({ content }, actor) => `${actor} cancelled the plan${because(content.reason)}`,
  "plan.steered": ({ facts, content: { stepId, reason } }, actor) => {
    if (stepId !== undefined)
      return `${actor} ${facts.verb === "retry" ? "retried" : "skipped"} the step ${quote(stepId)}${because(reason)}`;
    return `${actor} ${facts.verb === "retry" ? "had the plan tried again" : "passed the plan in an agent's place"}${because(reason)}`;
  },
  "plan.finding": ({ content: { findings } }, actor) =>
    `${actor} reported ${counted(findings.length, "finding")}${because(findings.join(" "))}`,
  "plan.sealed": ({ facts }) =>
    `The plan is sealed with a signed verdict, ${facts.certifiedBy ? "as certified" : "as verified by its checks"}.`,
  "step.moved": ({ facts, content }) =>
    withDetail(`The step ${quote(content.stepId)} ${STEP_MOVES[facts.to]}.`, content.detail),
  "step.recorded": ({ facts, content }, actor) =>
    `${quote(content.stepId)}, ${facts.phase}: ${actor} ${content.what}. ${content.result}`,
  "handoff.opened": ({ facts: { kind } }) =>
    `The ${HANDOFF_WORDS[kind].role} was asked to ${HANDOFF_WORDS[kind].task}.`,
  "handoff.closed": ({ facts: { kind, state, passed }, content: { summary, servedBy } }, actor) => {
    const { role, task } = HANDOFF_WORDS[kind];
    const judged = passed === undefined ? "answered" : passed ? "passed it" : "did not pass it";
    return {
      open: "",
      answered: `${actor}, asked to ${task}, ${judged}${servedBy ? ` through ${quote(servedBy)}` : ""}${because(summary)}`,
      declined: `${actor} declined to ${task}${because(summary)}`,
      unanswered: `The ${role}, asked to ${task}, gave no answer${because(summary)}`,
      withdrawn: `The ${role} is no longer asked to ${task}.`,
    }[state];
  },
};
