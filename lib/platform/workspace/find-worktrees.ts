import { readdir } from "node:fs/promises";
import path from "node:path";
import { readText } from "./file-operations";
import { resolvePath } from "./resolve-path";

const MAX_POINTER_CHARS = 8192;
const MAX_WORKTREES = 200;

/** The real path that one of git's one-line files names. It is read with care, as an agent could have made it. */
async function readPointer(file: string): Promise<string | undefined> {
  const found = await readText(file, MAX_POINTER_CHARS);
  const target = found && "text" in found ? found.text.replace(/^gitdir: /, "").trim() : undefined;
  return target && resolvePath({ path: path.resolve(path.dirname(file), target), followLast: true });
}

/** A worktree counts only if it and the repository name each other, or a forged pointer could claim any folder. */
async function worktreeOf(record: string): Promise<string | undefined> {
  const gitFile = await readPointer(path.join(record, "gitdir"));
  return gitFile && (await readPointer(gitFile)) === record ? path.dirname(gitFile) : undefined;
}

/** The other worktrees of the repository whose top is `workspace`. It runs no git, which would obey its config. */
export async function findWorktrees(workspace: string): Promise<string[]> {
  const ownRecord = await readPointer(path.join(workspace, ".git"));
  const gitFolder = ownRecord ? path.resolve(ownRecord, "../..") : path.join(workspace, ".git");
  const records = path.join(gitFolder, "worktrees");
  const names = await readdir(records).catch(() => []);
  const linked = await Promise.all(
    names.slice(0, MAX_WORKTREES).map((name) => worktreeOf(path.join(records, name))),
  );
  if (ownRecord && !linked.includes(workspace)) return [];
  const main = path.basename(gitFolder) === ".git" ? path.dirname(gitFolder) : undefined;
  return [main, ...linked].flatMap((folder) => (folder === undefined || folder === workspace ? [] : folder));
}
