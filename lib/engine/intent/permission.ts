import { z } from "zod";
import { environmentSchema } from "../effects/effect";
import { riskLevelSchema } from "../risk";
import { listOf, pathSchema, sentenceSchema } from "../text";

/**
 * Leave to do something. `scope` holds, by resource:
 * - `filesystem`: paths or globs, each covering all below it; relative to the workspace, or from `/` or `~`
 * - `network`: host names or globs
 * - `process`: capability names or globs over them, with the action `execute`
 * - `api`: MCP tools as `server/tool`, or globs over them
 */
export const permissionSchema = z.object({
  resource: z.enum(["filesystem", "network", "process", "api"]),
  actions: z
    .array(z.enum(["read", "write", "execute", "delete"]))
    .min(1)
    .max(4),
  scope: z
    .union([pathSchema, listOf(pathSchema).min(1)])
    .transform((scope) => (typeof scope === "string" ? [scope] : scope))
    .pipe(z.array(z.string())),
  conditions: z
    .object({
      /** Covers only effects rated at most this. */
      riskLevel: riskLevelSchema.optional(),
      /** Each use still waits for a person. */
      requiresApproval: z.boolean().optional(),
      timeWindow: z.enum(["business_hours", "any"]).optional(),
      /** Production is covered only when it is named here. */
      environment: environmentSchema.optional(),
      /** Covers only these services, branches or databases. */
      targets: listOf(sentenceSchema).optional(),
      /** Covers only the very paths in `scope`, and nothing below them. */
      exact: z.boolean().optional(),
    })
    .optional(),
  /** The words of the request that asked for it. */
  quote: sentenceSchema.optional(),
  /** The language model that found it. Such a permission always waits for a person. */
  proposedBy: sentenceSchema.optional(),
});

export type Permission = z.infer<typeof permissionSchema>;

/** A permission that has been approved, until `expiresAt` (ISO 8601). */
export type Grant = Permission & { expiresAt: string; approvalId?: string | undefined };

export const grantsSchema = z.array(
  permissionSchema.extend({ expiresAt: z.string(), approvalId: z.string().optional() }),
);
