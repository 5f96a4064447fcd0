import { lstatSync, realpathSync } from "node:fs";
import path from "node:path";
import { systemPath } from "../../workspace/odd-names";
import { isAbsence, listNames } from "../../workspace/open-folder";
import { readWholeFile } from "../read-file";

export const MAX_GIT_FILE_BYTES = 268_435_456;
export const REF_FOLDERS = ["refs/heads", "refs/tags"];

const REF_VALUE = /^(?:[0-9a-f]{40}|[0-9a-f]{64}|ref: refs\/\S+)$/;

/** The repository whose working tree is a workspace. The two folders differ in a linked worktree. */
export interface Repository {
  /** Holds HEAD and the index. */
  own: string;
  /** Holds the branches. */
  common: string;
}

const statsOf = (file: string): ReturnType<typeof lstatSync> =>
  lstatSync(systemPath(file), { throwIfNoEntry: false });

export function readGitText(file: string): string {
  return readWholeFile(systemPath(file), MAX_GIT_FILE_BYTES)?.toString() ?? "";
}

/** An agent can write the `.git` file, so it counts only if the repository that it names points back. */
function findLinked(dotGit: string): Repository | undefined {
  const named = /^gitdir: (.+)/.exec(readGitText(dotGit))?.[1];
  if (named === undefined) return undefined;
  const own = realpathSync(path.resolve(path.dirname(dotGit), named));
  const pointsBack = path.resolve(own, readGitText(`${own}/gitdir`).trim()) === dotGit;
  return pointsBack && path.basename(path.dirname(own)) === "worktrees"
    ? { own, common: path.resolve(own, "../..") }
    : undefined;
}

/** Nothing where there is none, or where its references are in a format other than files. */
export function findRepository(workspace: string): Repository | undefined {
  const dotGit = path.join(workspace, ".git");
  try {
    const stats = statsOf(dotGit);
    const found = stats?.isDirectory()
      ? { own: dotGit, common: dotGit }
      : stats?.isFile() && findLinked(dotGit);
    return found && statsOf(`${found.own}/HEAD`) && !statsOf(`${found.common}/reftable`) ? found : undefined;
  } catch {
    return undefined;
  }
}

/** The file for a name such as `HEAD`, `index` or `refs/heads/main`. */
export function gitFile({ own, common }: Repository, name: string): string {
  return `${/^(?:refs|logs)\//.test(name) ? common : own}/${name}`;
}

/** Names of the files below a folder, each starting with `below`. */
export function looseRefs(common: string, below: string): string[] {
  try {
    if (!statsOf(`${common}/${below}`)?.isDirectory()) return below.endsWith(".lock") ? [] : [below];
    return listNames(systemPath(`${common}/${below}`)).flatMap((name) =>
      looseRefs(common, `${below}/${name}`),
    );
  } catch (error) {
    if (isAbsence(error)) return [];
    throw error;
  }
}

export function readLooseRef(file: string): string | undefined {
  const value = readGitText(file).trim();
  return REF_VALUE.test(value) ? value : undefined;
}

export function readPackedRefs({ common }: Repository): Map<string, string> {
  const lines = readGitText(`${common}/packed-refs`).matchAll(
    /^([0-9a-f]{40,64}) (refs\/(?:(?:heads|tags)\/\S+|stash))$/gm,
  );
  const refs = Array.from(lines, ([, value = "", name = ""]) => [name, value] as const);
  return new Map(refs.filter(([name]) => !name.includes("..")));
}

/** The HEAD files of the repository's other working trees. */
export function otherHeads({ own, common }: Repository): string[] {
  const linked = statsOf(`${common}/worktrees`)?.isDirectory() ? listNames(`${common}/worktrees`) : [];
  return [common, ...linked.map((name) => `${common}/worktrees/${name}`)]
    .filter((folder) => folder !== own)
    .map((folder) => `${folder}/HEAD`);
}
