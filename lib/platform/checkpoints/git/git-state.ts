import { existsSync, lstatSync } from "node:fs";
import { codeOf } from "../../errors";
import { sha256 } from "../../hashing";
import { systemPath } from "../../workspace/odd-names";
import { besidePath } from "../../workspace/open-folder";
import { putContent } from "../content";
import type { Entry, EntryOf } from "../entry";
import type { Sink } from "../object-store";
import { readEntry } from "../read-entry";
import { isSettled, readWholeFile, stampOf } from "../read-file";
import { summariseIndex, type IndexSummary } from "./index-file";
import {
  findRepository,
  gitFile,
  looseRefs,
  MAX_GIT_FILE_BYTES,
  otherHeads,
  readGitText,
  readLooseRef,
  readPackedRefs,
  REF_FOLDERS,
  type Repository,
} from "./repository";

export const GIT_PREFIX = ".git/";

/** With one of the last three left behind, a person's next commit would finish the agent's merge. */
const HEADS = ["HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"];
const STASH_LIST = "logs/refs/stash";
const REBASES = ["rebase-merge", "rebase-apply"];

export function isGitStatePath(path: string): boolean {
  return /^\.git\/(?:(?:[A-Z_]+_)?HEAD$|index$|rebase-\w+$|(?:logs\/)?refs\/stash$|refs\/(?:heads|tags)\/)/.test(
    path,
  );
}

export interface GitState {
  /** HEAD and its like, the index, branches, tags, stashes and settings, by their names in the repository. */
  entries: Map<string, Entry>;
  index?: { stamp: string | undefined; entry: EntryOf<"index">; summary: IndexSummary } | undefined;
  /** While this stays the same, so does the rest. */
  stamp: string | undefined;
}

/** Nothing if a file changed so lately that it could change again unnoticed. */
function stampOfFiles(files: readonly string[]): string | undefined {
  const now = Date.now();
  const found = files.map((file) => lstatSync(systemPath(file), { throwIfNoEntry: false }));
  if (found.some((stats) => stats && !isSettled(stats, now))) return undefined;
  return found.map((stats, place) => files[place] + stampOf(stats)).join();
}

async function readIndex(
  repository: Repository,
  sink: Sink,
  known: GitState["index"],
): Promise<GitState["index"]> {
  const file = gitFile(repository, "index");
  const stamp = stampOfFiles([file]);
  if (stamp !== undefined && stamp === known?.stamp) return known;
  const bytes = readWholeFile(file, MAX_GIT_FILE_BYTES);
  if (!bytes) return undefined;
  const hasLongIds = /^\s*objectformat\s*=\s*sha256/im.test(readGitText(`${repository.common}/config`));
  const summary = summariseIndex(bytes, hasLongIds ? 32 : 20);
  const { staged } = summary;
  // An older copy with the same content serves as well, and git refreshes it.
  if (known?.entry.staged === staged) return { ...known, stamp };
  return { stamp, summary, entry: { kind: "index", staged, ...(await putContent(sink, bytes)) } };
}

async function readState(workspace: string, sink: Sink, known?: GitState): Promise<GitState | undefined> {
  const repository = findRepository(workspace);
  if (!repository) return undefined;
  const loose = [
    ...HEADS,
    "refs/stash",
    ...REF_FOLDERS.flatMap((folder) => looseRefs(repository.common, folder)),
  ];
  const heads = otherHeads(repository);
  const stamp = stampOfFiles([
    ...["index", "config", STASH_LIST, ...REBASES, ...loose].map((name) => gitFile(repository, name)),
    `${repository.common}/packed-refs`,
    ...heads,
  ]);
  if (stamp !== undefined && stamp === known?.stamp) return known;

  // Loose ones first: git packs a reference before it removes its file.
  const values = loose.map((name) => [name, readLooseRef(gitFile(repository, name))] as const);
  const entries = new Map<string, Entry>();
  for (const [name, value] of [...readPackedRefs(repository), ...values])
    if (value !== undefined) entries.set(name, { kind: "ref", value });
  // A branch that another working tree has checked out is that tree's work.
  for (const value of heads.map(readLooseRef))
    if (value?.startsWith("ref: "))
      entries.set(value.slice("ref: ".length), { kind: "unkept", cause: "ignored" });
  for (const name of REBASES)
    if (existsSync(gitFile(repository, name))) entries.set(name, { kind: "unkept", cause: "unfinished" });
  const stashes = readWholeFile(gitFile(repository, STASH_LIST), MAX_GIT_FILE_BYTES);
  if (stashes)
    entries.set(STASH_LIST, { kind: "index", staged: sha256(stashes), ...(await putContent(sink, stashes)) });
  // A linked worktree's settings are outside the workspace.
  const config =
    repository.own === repository.common &&
    (await besidePath(gitFile(repository, "config"), (folder, name) =>
      readEntry(folder, name, sink, MAX_GIT_FILE_BYTES),
    ));
  if (config) entries.set("config", config);
  const index = await readIndex(repository, sink, known?.index);
  if (index) entries.set("index", index.entry);
  return { entries, index, stamp };
}

/**
 * Gives `known` itself if nothing has changed since it was read. It only ever reads. A repository whose files are
 * links, or closed to the server, is not covered.
 */
export function readGitState(workspace: string, sink: Sink, known?: GitState): Promise<GitState | undefined> {
  return readState(workspace, sink, known).catch((error: unknown) => {
    if (["ELOOP", "EACCES", "ENOTDIR", "EFBIG"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  });
}
