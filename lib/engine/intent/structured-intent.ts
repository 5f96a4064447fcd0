import { z } from "zod";
import { riskLevelSchema } from "../risk";
import { listOf, pathSchema, sentenceSchema } from "../text";
import { checkSchema, statedChecksSchema } from "./check";
import { constraintSchema } from "./constraint";
import { permissionSchema } from "./permission";

export const intentSourceSchema = z.enum(["text", "voice", "command"]);
export type IntentSource = z.infer<typeof intentSourceSchema>;

export const behaviorSchema = z.object({
  description: sentenceSchema,
  /** `other` is shown to people but never compared with actions. */
  activity: z.enum(["read", "edit", "delete", "run", "network", "version_control", "operate", "other"]),
});

/** Something the work is expected to involve. An action unlike all of them is allowed with a warning. */
export type Behavior = z.infer<typeof behaviorSchema>;

export const structuredIntentSchema = z.object({
  what: sentenceSchema,
  why: sentenceSchema,
  /** What the work concerns. It describes; `constraints` and `permissions` are what is enforced. */
  scope: listOf(pathSchema),
  constraints: z.array(constraintSchema),
  /** What the request needs beyond the agent's profile. */
  permissions: z.array(permissionSchema),
  expectedBehavior: listOf(behaviorSchema),
  deliverables: listOf(sentenceSchema),
  /** What must hold at the close. It is left out, never empty, where there are none. */
  checks: z.array(checkSchema).optional(),
  /** In seconds. */
  estimatedDuration: z
    .number()
    .positive()
    .max(366 * 86_400)
    .optional(),
  riskLevel: riskLevelSchema,
  riskReasons: z.array(z.string()),
  reading: z
    .object({
      /** The language model whose answer was used. Without it, the offline rules answered. */
      model: z.string().optional(),
      /** Nothing could read the words, so they neither grant nor constrain. */
      unread: z.literal(true).optional(),
      /** A sentence for each configured model that was tried and failed. */
      failures: z.array(z.string()).optional(),
    })
    .optional(),
});

export type StructuredIntent = z.infer<typeof structuredIntentSchema>;

/** What a caller may say about its own request. Constraints and behaviours may be plain sentences. */
export const structureClaimSchema = structuredIntentSchema
  .omit({ riskReasons: true, reading: true })
  .extend({
    constraints: listOf(
      z.union(
        // Strict, or a rule in some other shape would quietly become a note.
        [
          sentenceSchema,
          constraintSchema.partial({ rule: true }).extend({ id: z.string().optional() }).strict(),
        ],
        "must be a sentence, or {description, rule?}",
      ),
    ),
    /** For a person: `constraints` stands in for those in the request's text, and does not add to them. */
    replaceConstraints: z.boolean(),
    permissions: listOf(permissionSchema),
    checks: statedChecksSchema,
    expectedBehavior: listOf(
      z.union(
        [sentenceSchema, behaviorSchema.partial({ activity: true })],
        "must be a sentence, or {description, activity?}",
      ),
    ),
  })
  .partial();

export type StructureClaim = z.infer<typeof structureClaimSchema>;
