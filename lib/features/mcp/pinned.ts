import { z } from "zod";

/** What a model is told of a tool, or a client acts on. A change to any of them must be accepted. */
export const PINNED = ["title", "description", "inputSchema", "outputSchema", "annotations"] as const;

export const definitionSchema = z.partialRecord(z.enum(PINNED), z.unknown());
export type Definition = z.infer<typeof definitionSchema>;

/** What becomes of one entry of `tools/list`. */
export const screenedSchema = z.object({
  /** To give with each call of the tool. An entry that is no tool has none. */
  toolId: z.string().optional(),
  /** The agent is not to be shown it. */
  hidden: z.boolean(),
  /** It has changed, and the agent is to be shown this instead. */
  accepted: definitionSchema.optional(),
});
export type Screened = z.infer<typeof screenedSchema>;
