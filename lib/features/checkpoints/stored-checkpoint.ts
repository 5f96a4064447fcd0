import { z } from "zod";
import { pathChangeSchema } from "../../platform/checkpoints/entry";
import type { CheckpointRow } from "../../platform/database/client";
import { processSchema } from "../../platform/workspace/processes";
import { readJson } from "../use-case/stored-json";

export const recordedChangeSchema = pathChangeSchema.extend({
  /** The action made it. Otherwise it was only observed while the action ran, and may be a person's. */
  attributed: z.boolean(),
  /** It is attributed only because a script in the sandbox had the means to make it. */
  inferred: z.literal(true).optional(),
  /** It seems to have been moved here from a place of which the store has no copy, so it may be the only one. */
  movedIn: z.literal(true).optional(),
  /** The name of a registered PostgreSQL database. `path` is then `database:` and its id, and the files are dumps. */
  database: z.string().optional(),
  /** Why it is outside the grant. */
  breach: z.string().optional(),
});
export type RecordedChange = z.infer<typeof recordedChangeSchema>;

/** Before anything is known of who made it. */
export type SeenChange = Omit<RecordedChange, "attributed">;

const changesSchema = z.object({
  paths: z.array(recordedChangeSchema),
  /** Those that the action left running. */
  processes: z.array(processSchema).optional(),
});
export type Changes = z.infer<typeof changesSchema>;

/** As stored, for an action that changed nothing. */
export const NO_CHANGES = JSON.stringify({ paths: [] } satisfies Changes);

export const dumpsSchema = z.array(
  z.object({ id: z.string(), name: z.string(), hash: z.string(), size: z.number() }),
);
export type Dumps = z.infer<typeof dumpsSchema>;

/** Nothing until the action's result has come. */
export function changesOf({ changes }: Pick<CheckpointRow, "changes">): Changes | undefined {
  return changes === null ? undefined : readJson(changesSchema, changes);
}

export function dumpsOf({ dumps }: Pick<CheckpointRow, "dumps">): Dumps {
  return dumps === null ? [] : readJson(dumpsSchema, dumps);
}

export function hasExpired({ before }: Pick<CheckpointRow, "before">): boolean {
  return before === null;
}

/** In place of a snapshot, where the changes were known exactly without one. */
export const NO_SNAPSHOT = "";
