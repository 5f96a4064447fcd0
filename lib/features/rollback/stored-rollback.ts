import { z } from "zod";
import { pathChangeSchema } from "../../platform/checkpoints/entry";
import type { RollbackRow } from "../../platform/database/client";
import { processSchema } from "../../platform/workspace/processes";
import { readJson } from "../use-case/stored-json";

export const rollbackRequestSchema = z.object({
  toActionId: z.string().optional(),
  leaveOut: z.array(z.string()).optional(),
  attributedOnly: z.boolean().optional(),
  includeUnreported: z.boolean().optional(),
  /** Nobody has seen a preview, so whatever might be a person's is left out. */
  unattended: z.boolean().optional(),
});
export type RollbackRequest = z.infer<typeof rollbackRequestSchema>;

/** One path, from what it holds to what it is to hold. */
export const stepSchema = pathChangeSchema.extend({
  /** `stays`: a folder that is not empty, or something that the store has no copy of. */
  status: z.enum(["planned", "restored", "conflict", "left_out", "stays", "failed"]),
  /** Why it is not restored. It completes "… because". */
  cause: z.string().optional(),
  /** Some of what it undoes was only observed, and may be a person's work. */
  observed: z.boolean(),
  /** Some of what it undoes is taken to be a sandboxed script's only because that had the means. */
  inferred: z.literal(true).optional(),
  /** Its action never reported a result, so nothing says who made the change. */
  unreported: z.literal(true).optional(),
  /** It goes back only as far as a person's edit. */
  partly: z.literal(true).optional(),
  database: z.string().optional(),
  /** The actions whose change of this path it undoes. */
  actionIds: z.array(z.string()),
  /** The refs of the first and the last of those changes. */
  first: z.string().optional(),
  last: z.string().optional(),
});
export type Step = z.infer<typeof stepSchema>;

export const irreversibleSchema = z.object({ actionId: z.string().optional(), description: z.string() });
export type Irreversible = z.infer<typeof irreversibleSchema>;

export const compensationViewSchema = z.object({
  actionId: z.string(),
  /** Completes "Remit will …". */
  description: z.string(),
  status: z.enum(["planned", "done", "held", "failed"]),
  /** The action that was made of it. */
  madeAs: z.string().optional(),
});
export type CompensationView = z.infer<typeof compensationViewSchema>;

/** The same shape before and after: only the statuses change. */
export const planSchema = z.object({
  changes: z.array(stepSchema),
  compensations: z.array(compensationViewSchema),
  processes: z.array(processSchema.extend({ status: z.enum(["planned", "ended", "failed"]) })),
  variables: z.array(z.string()),
  irreversible: z.array(irreversibleSchema),
  /** How many of the actions have no result, and so no record of what they changed. */
  unreported: z.number(),
  /** The `seq` after which saved variables are undone. */
  sinceSeq: z.number(),
  /** Why it could not be carried out at all. */
  fault: z.string().optional(),
});
export type Plan = z.infer<typeof planSchema>;

export const EMPTY_PLAN: Plan = {
  changes: [],
  compensations: [],
  processes: [],
  variables: [],
  irreversible: [],
  unreported: 0,
  sinceSeq: 0,
};

export function planOf({ plan }: Pick<RollbackRow, "plan">): Plan | undefined {
  return plan === null ? undefined : readJson(planSchema, plan);
}

export function reportOf({ report }: Pick<RollbackRow, "report">): Plan | undefined {
  return report === null ? undefined : readJson(planSchema, report);
}
