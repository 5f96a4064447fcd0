import { z } from "zod";
import { LIMITS } from "../../limits";
import { boundedText, folderSchema, identifierSchema, nameSchema } from "../../text";
import { MODEL_LIMITS } from "../limits";
import { oneOrMore } from "../schema/parts";

export const CHANGE_TYPES = [
  "add_invariant",
  "modify_invariant",
  "delete_invariant",
  "add_exception",
  "add_standing_grant",
  "replace_model",
  "restore_snapshot",
] as const;

const lowerCase = (given: unknown): unknown =>
  typeof given === "string" ? given.trim().toLowerCase() : given;
const members = z.record(z.string(), z.unknown());
const prose = boundedText(LIMITS.descriptionChars).trim().optional();

const misplaced = z.never("would be ignored here: a condition goes in `invariant.enforce.when`").optional();

export const modelTextSchema = z
  .string()
  .max(MODEL_LIMITS.modelChars, `must be at most ${MODEL_LIMITS.modelChars} characters`);

/** Unquoted in YAML it is a number, and 1.10 has by then become 1.1. */
export const versionSchema = z
  .string('must be in quotes, such as "1.10"')
  .trim()
  .regex(/^\d[\d.]{0,99}$/, "must be a dotted number");

/** What is to change. Each part is checked as a part of the model, once it is in place. */
export const editSchema = z.object({
  change_type: z.preprocess(
    (given) => (lowerCase(given) === "deprecate_invariant" ? "delete_invariant" : lowerCase(given)),
    z.enum(CHANGE_TYPES, `must be one of ${CHANGE_TYPES.join(", ")}`),
  ),
  proposed_change: z.object({
    invariant: z
      .preprocess((given) => (typeof given === "string" ? { id: given } : given), members)
      .optional(),
    enforce: misplaced,
    when: misplaced,
    invariant_id: identifierSchema.optional(),
    id: identifierSchema.optional(),
    exception: members.optional(),
    reason: prose,
    migration: prose,
    replaced_by: identifierSchema.optional(),
    standing_grant: members.optional(),
    yaml: modelTextSchema.optional(),
    snapshot_id: identifierSchema.optional(),
    version: versionSchema.optional(),
  }),
});
export type Edit = z.output<typeof editSchema>;

const evidenceItemSchema = z.preprocess(
  (given) => (typeof given === "string" ? { document: given } : given),
  members.refine(
    (item) => JSON.stringify(item).length <= LIMITS.descriptionChars,
    `must be at most ${LIMITS.descriptionChars} characters`,
  ),
);

/** A Memory Write Request. Its id, time and requester are the server's to say, so those members are not read. */
export const writeRequestSchema = editSchema.extend({
  urgency: z
    .preprocess(lowerCase, z.enum(["critical", "normal", "low"], "must be critical, normal or low"))
    .default("normal"),
  change_description: prose,
  rationale: prose,
  evidence: z
    .array(evidenceItemSchema, "must be a list")
    .max(MODEL_LIMITS.evidenceItems, `must have at most ${MODEL_LIMITS.evidenceItems} items`)
    .default([]),
  /** The folder in which the evidence's files are looked for. Without it, none is opened. */
  evidence_workspace: folderSchema.optional(),
  affected_agents: oneOrMore(nameSchema).default([]),
  rollback_plan: prose,
  /** Kept as evidence. It approves nothing. */
  approval: evidenceItemSchema.optional(),
  /** The version that the requester worked from. */
  base_version: versionSchema.optional(),
});
export type WriteRequest = z.output<typeof writeRequestSchema>;
