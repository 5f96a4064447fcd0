import { z } from "zod";

/** Restored where the server is root, but no part of what makes two entries the same. */
const owner = z.tuple([z.number(), z.number()]).optional();

export const unkeptCauseSchema = z.enum([
  "ignored",
  "repository",
  "too_large",
  "special",
  "unreadable",
  "busy",
  "unfinished",
]);
export type UnkeptCause = z.infer<typeof unkeptCauseSchema>;

/** What is at one path. These are stored: add kinds and optional members, and change none. */
export const entrySchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("file"),
    mode: z.number(),
    size: z.number(),
    /** Names its bytes in the store. */
    hash: z.string(),
    /** A SQLite database, kept with its write-ahead log merged in. */
    database: z.literal(true).optional(),
    owner,
  }),
  z.object({ kind: z.literal("folder"), mode: z.number(), owner }),
  z.object({ kind: z.literal("link"), target: z.string(), owner }),
  /** Something is there, but the store has no copy. `mark` differs once it has changed, where that can be told. */
  z.object({ kind: z.literal("unkept"), cause: unkeptCauseSchema, mark: z.string().optional() }),
  /** A git branch, tag or HEAD: a commit's id, or `ref: ` and a name. */
  z.object({ kind: z.literal("ref"), value: z.string() }),
  /** Git's index, or its list of stashes. `staged` is a digest of what it holds, which a mere refresh leaves the same. */
  z.object({ kind: z.literal("index"), hash: z.string(), size: z.number(), staged: z.string() }),
]);
export type Entry = z.infer<typeof entrySchema>;
export type EntryOf<Kind extends Entry["kind"]> = Extract<Entry, { kind: Kind }>;

/** `null` is nothing at all. */
export const pathChangeSchema = z.object({
  /**
   * Relative to the workspace. A byte that is not UTF-8 is the lone surrogate U+DC00 plus that byte. The
   * repository's state has the paths `.git/HEAD`, `.git/index` and `.git/refs/…`.
   */
  path: z.string(),
  before: entrySchema.nullable(),
  after: entrySchema.nullable(),
});
export type PathChange = z.infer<typeof pathChangeSchema>;

function identityOf(entry: Entry): string {
  switch (entry.kind) {
    case "file":
      return `${entry.mode} ${entry.size} ${entry.hash}`;
    case "folder":
      return String(entry.mode);
    case "link":
      return entry.target;
    case "unkept":
      return `${entry.cause} ${entry.mark}`;
    case "ref":
      return entry.value;
    case "index":
      return entry.staged;
  }
}

export function isSameEntry(one: Entry | null, other: Entry | null): boolean {
  if (!one || !other) return one === other;
  return one.kind === other.kind && identityOf(one) === identityOf(other);
}

/** Whether both sides are in the store, so that the change can be made in either direction. */
export function isKept({ before, after }: PathChange): boolean {
  return before?.kind !== "unkept" && after?.kind !== "unkept";
}

export function isGitState({ before, after }: PathChange): boolean {
  const { kind } = before ?? after ?? {};
  return kind === "ref" || kind === "index";
}
