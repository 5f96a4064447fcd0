import { z } from "zod";
import { actionSchema } from "../../action";
import { permissionSchema } from "../../intent/permission";
import { LIMITS } from "../../limits";
import { folderSchema, listOf, nameSchema, requiredText, sentenceSchema } from "../../text";
import { MODEL_LIMITS } from "../limits";
import { audienceSchema, momentSchema, oneOrMore, proseSchema, ruleIdSchema } from "./parts";

const conditionSchema = requiredText(MODEL_LIMITS.conditionChars);
const commandSchema = requiredText(LIMITS.descriptionChars);

const stagedExampleSchema = z
  .object({
    command: commandSchema.optional(),
    action: actionSchema.optional(),
    task: proseSchema.optional().describe("What the agent was asked to do."),
    agent: z
      .object({ name: nameSchema, team: nameSchema, profile: nameSchema, id: nameSchema })
      .partial()
      .optional(),
    workspace: folderSchema.optional(),
    at: momentSchema.optional().describe("When it happens."),
  })
  .refine(({ command, action }) => (command === undefined) !== (action === undefined));

const exampleSchema = z.union(
  [commandSchema, actionSchema, stagedExampleSchema],
  "must be a command, an action, or one of these as `command` or `action` beside `task`, `agent`, `workspace` or `at`",
);
export type Example = z.output<typeof exampleSchema>;

export const exceptionSchema = z.object({
  context: proseSchema.describe("When the exception holds, in words."),
  justification: proseSchema.optional(),
  approval_authority: sentenceSchema.optional().describe("Who stands behind it."),
  expires: momentSchema.optional(),
  when: conditionSchema.optional().describe("CEL. Without it, an enforced invariant is not lifted."),
});
export type Exception = z.output<typeof exceptionSchema>;

const enforceSchema = z.object({
  when: conditionSchema.describe("CEL over action, effects, intent, agent, now and windows."),
  decision: z.enum(["deny", "ask"], "must be deny or ask").default("deny"),
  risk: z.enum(["medium", "high", "critical"]).optional().describe("With ask: whose approval it takes."),
  suggestion: sentenceSchema.optional().describe("What the agent is told to do instead."),
  examples: z
    .object({
      matches: oneOrMore(exampleSchema).default([]).describe("What the condition must catch."),
      ignores: oneOrMore(exampleSchema).default([]).describe("What it must let pass."),
    })
    .prefault({}),
});

export const invariantSchema = z.object({
  id: ruleIdSchema,
  description: proseSchema.describe("The rule in words. Agents and approvers read it."),
  domain: nameSchema.optional(),
  category: nameSchema.optional(),
  rationale: proseSchema.optional(),
  applies_to: audienceSchema.optional().describe("Whom it binds. By default, every agent."),
  announce: z.boolean().default(true).describe("Agents are told of it when their work starts."),
  references: oneOrMore(sentenceSchema)
    .default([])
    .describe("The ids of invariants that it builds on, or other sources."),
  evidence_required: oneOrMore(sentenceSchema).default([]).describe("What an attestation must show."),
  enforce: enforceSchema.optional().describe("Without it, the invariant is attested and not enforced."),
  exceptions: oneOrMore(
    z.preprocess((given) => (typeof given === "string" ? { context: given } : given), exceptionSchema),
  ).default([]),
});
export type InvariantEntry = z.output<typeof invariantSchema>;

export const deprecatedSchema = z.object({
  id: ruleIdSchema,
  description: proseSchema.optional(),
  reason: proseSchema.optional(),
  migration: proseSchema.optional().describe("What those who relied on it do now."),
  replaced_by: ruleIdSchema.optional(),
  deprecated_at: momentSchema.optional(),
});

export const standingGrantSchema = z.object({
  id: ruleIdSchema,
  description: proseSchema,
  applies_to: audienceSchema.refine(
    ({ agents, teams, profiles }) => (agents ?? teams ?? profiles) !== undefined,
    "must name agents, teams or profiles",
  ),
  workspaces: listOf(folderSchema).min(1).optional().describe("It holds only in or below these folders."),
  permissions: listOf(permissionSchema).min(1),
  expires: momentSchema,
});
export type StandingGrantEntry = z.output<typeof standingGrantSchema>;
