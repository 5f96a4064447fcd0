import { z } from "zod";
import { problemSchema } from "../../../engine/world-model/problem";
import type { Config } from "../../../platform/config";

export const fileStatusSchema = z.object({
  /**
   * `pending`, `rejected` and `expired` are those of its change request. `behind` is a file that came into force
   * before a change made elsewhere, and `stale` one whose edit would undo such a change.
   */
  state: z.enum([
    "starting",
    "in_force",
    "pending",
    "rejected",
    "expired",
    "behind",
    "stale",
    "invalid",
    "unreadable",
    "failing",
  ]),
  /** A sentence or two for a person. */
  message: z.string(),
  /** The errors of an invalid file, with their lines. */
  problems: z.array(problemSchema).optional(),
  /** The request that this content became. */
  change: z.object({ id: z.string(), ref: z.string() }).optional(),
  /** SHA-256 of its text, without a byte-order mark and with Unix line ends. */
  hash: z.string().optional(),
  checkedAt: z.string().optional(),
});
export type FileStatus = z.infer<typeof fileStatusSchema>;

export type WatchedFile = NonNullable<Config["modelSync"]["file"]>;

/** The watched file, as it was read. */
export interface Save {
  /** In the form that is stored. */
  yaml: string;
  at: Date;
}

export interface Mirror {
  path: string;
  /** The newest version that it is known to hold. */
  version?: string | undefined;
  /** Why the last attempt failed. */
  error?: string | undefined;
}

/** Only what was last seen. Each start works it out again, from the database, the file and the repository. */
export interface ModelSync {
  file?: (WatchedFile & { status: FileStatus }) | undefined;
  mirror?: Mirror | undefined;
}

export function initialSync({ file, mirror }: Config["modelSync"]): ModelSync {
  return {
    file: file && { ...file, status: { state: "starting", message: "It has not been read yet." } },
    mirror: mirror && { ...mirror },
  };
}
