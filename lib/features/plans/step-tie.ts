import { z } from "zod";
import { partSchema } from "../../engine/plans/plan";

/** What an action carries of the step that it is for. */
export const stepTieSchema = z.object({
  planId: z.string(),
  position: z.number(),
  attempt: z.number(),
  part: partSchema,
  /** Its place in that part. An engineer's own action has none. */
  index: z.number().optional(),
  /** Of the step's lease. Absent while the plan is only being judged. */
  token: z.number().optional(),
  /** All that the lease is on. */
  owns: z.array(z.string()),
  /** The plan's approval, if it was given for this very action. */
  approvalId: z.string().optional(),
  runbook: z.boolean().optional(),
  host: z.boolean().optional(),
});
export type StepTie = z.infer<typeof stepTieSchema>;

/** The same each time that one action of one attempt is tried. */
export function idempotencyKeyOf(step: StepTie | undefined): string | undefined {
  if (step?.index === undefined) return undefined;
  return [step.planId, step.position, step.attempt, step.part, step.index].join(".");
}
