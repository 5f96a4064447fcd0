import { z } from "zod";
import type { Facts } from "../../engine/policy/judgement";
import { textDiffSchema } from "../../platform/checkpoints/checkpoints";

/** From the definition that was last accepted, to the one that the server now offers. */
export const toolChangeSchema = z.object({ toolId: z.string(), diff: textDiffSchema });

/** What the firewall finds out about a call from its tool's definition. */
export const toolFindingsSchema = z.object({
  invalid: z.string().optional(),
  unchecked: z.string().optional(),
  change: toolChangeSchema.optional(),
});
export type ToolFindings = z.infer<typeof toolFindingsSchema>;

export function factsOf({ invalid, unchecked, change }: ToolFindings = {}): Facts["tool"] {
  return (invalid ?? unchecked ?? change) ? { invalid, unchecked, changed: change && true } : undefined;
}
