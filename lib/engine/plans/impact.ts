import { z } from "zod";
import { describeAction } from "../describe-action";
import { shorten } from "../policy/describe-effect";
import { decisionSchema, judgementSchema, type Decision } from "../policy/judgement";
import { highestRisk, riskLevelSchema } from "../risk";
import { partSchema } from "./plan";
import { changesNothing, describeResource } from "./resources";

const LISTED = 50;

/** An action of a step, redacted, and how it was judged before the plan began. */
export const plannedActionSchema = judgementSchema
  .pick({ decision: true, reasons: true, effects: true, riskLevel: true, reversible: true })
  .extend({
    part: partSchema,
    action: z.object({
      type: z.string(),
      description: z.string().optional(),
      parameters: z.record(z.string(), z.unknown()),
    }),
    /** It is a command that runs with no sandbox. */
    unsandboxed: z.boolean(),
  });
export type PlannedAction = z.infer<typeof plannedActionSchema>;

const objectionSchema = z.object({
  stepId: z.string(),
  part: partSchema,
  /** Completes "It would …". */
  action: z.string(),
  reasons: z.array(z.string()),
});

/** All that a plan would do. Each list holds its first 50 items, and `counts` has their full lengths. */
export const impactSchema = z.object({
  decision: decisionSchema,
  riskLevel: riskLevelSchema,
  reversible: z.boolean(),
  steps: z.number(),
  actions: z.number(),
  /** Steps whose actions the engineer will choose, and which are judged only then. */
  handed: z.number(),
  /** Steps that run in the strict queue. */
  risky: z.number(),
  /** Actions that run something which analysis cannot see into. */
  scripts: z.number(),
  unsandboxed: z.number(),
  /** What its steps own, and what else they are seen to change. */
  changes: z.array(z.string()),
  hosts: z.array(z.string()),
  capabilities: z.array(z.string()),
  asks: z.array(objectionSchema),
  denials: z.array(objectionSchema),
  counts: z.object({
    changes: z.number(),
    hosts: z.number(),
    capabilities: z.number(),
    asks: z.number(),
    denials: z.number(),
  }),
});
export type Impact = z.infer<typeof impactSchema>;

interface JudgedStep {
  id: string;
  task?: string | undefined;
  claims: readonly string[];
  actions: readonly PlannedAction[];
}

export const isRisky = (actions: readonly PlannedAction[]): boolean =>
  actions.some(({ riskLevel, decision }) => riskLevel !== "low" || decision !== "allow");

/** A runbook's script opens with a line that says what it is for. */
export function inBrief(text: string): string {
  const lines = text.trim().split("\n");
  return lines.length > 1
    ? `a script of ${lines.length} lines that opens “${shorten(lines[0] ?? "")}”`
    : `“${shorten(text)}”`;
}

function objectionsOf(steps: readonly JudgedStep[], decision: Decision): Impact["asks"] {
  return steps.flatMap(({ id, actions }) =>
    actions
      .filter((planned) => planned.decision === decision)
      .map(({ part, action, reasons }) => ({
        stepId: id,
        part,
        action: describeAction(action, inBrief),
        reasons: reasons.flatMap((reason) => (reason.decision === decision ? reason.message : [])),
      })),
  );
}

export function impactOf(steps: readonly JudgedStep[], workspace: string): Impact {
  const actions = steps.flatMap((step) => step.actions);
  const effects = actions.flatMap((action) => action.effects);
  const distinct = (names: string[]): string[] => [...new Set(names)];
  const changes = distinct(
    steps.flatMap(({ claims }) => claims.map((claim) => describeResource(claim, workspace))),
  );
  const hosts = distinct(effects.flatMap((effect) => (effect.kind === "network" ? effect.host : [])));
  const capabilities = distinct(
    effects.flatMap((effect) => (effect.kind === "capability" && !changesNothing(effect) ? effect.name : [])),
  );
  const [asks, denials] = [objectionsOf(steps, "ask"), objectionsOf(steps, "deny")];
  return {
    decision: denials.length > 0 ? "deny" : asks.length > 0 ? "ask" : "allow",
    riskLevel: highestRisk(actions.map(({ riskLevel }) => riskLevel)),
    reversible: actions.every(({ part, reversible }) => part === "undo" || reversible),
    steps: steps.length,
    actions: actions.length,
    handed: steps.filter(({ task }) => task !== undefined).length,
    risky: steps.filter((step) => isRisky(step.actions)).length,
    scripts: actions.filter((action) => action.effects.some(({ kind }) => kind === "unknown")).length,
    unsandboxed: actions.filter(({ unsandboxed }) => unsandboxed).length,
    changes: changes.slice(0, LISTED),
    hosts: hosts.slice(0, LISTED),
    capabilities: capabilities.slice(0, LISTED),
    asks: asks.slice(0, LISTED),
    denials: denials.slice(0, LISTED),
    counts: {
      changes: changes.length,
      hosts: hosts.length,
      capabilities: capabilities.length,
      asks: asks.length,
      denials: denials.length,
    },
  };
}

export { describeImpact } from "./describe-impact";
