import { lstatSync } from "node:fs";
import { codeOf } from "../errors";
import { systemPath } from "../workspace/odd-names";
import { besidePath, isAbsence, listNames } from "../workspace/open-folder";
import type { Checkpoints, Found, Survey } from "./checkpoints";
import { GIT_PREFIX, isGitStatePath, readGitState } from "./git/git-state";
import { HASH_ONLY } from "./object-store";
import { readEntry } from "./read-entry";
import { giveWay } from "./take-turns";

export type Place = Omit<Survey, "named">;

export function absolutePath({ workspace }: Place, path: string): string {
  if (path.split("/").some((name) => ["", ".", ".."].includes(name)))
    throw new Error("it is not in the workspace");
  return `${workspace}/${path}`;
}

/** Nothing is found behind a link. */
export async function inspectFile(place: Place, path: string): Promise<Found> {
  await giveWay();
  try {
    return await besidePath(absolutePath(place, path), async (folder, name) => {
      const entry = await readEntry(folder, name, HASH_ONLY, place.limits.fileBytes);
      const names = entry?.kind === "folder" ? listNames(folder.at(name)) : undefined;
      return entry && { names, ...entry };
    });
  } catch (error) {
    if (isAbsence(error)) return null;
    if (codeOf(error) === "EACCES") return { kind: "unkept", cause: "unreadable" };
    throw error;
  }
}

export async function inspect(place: Place, paths: readonly string[]): Promise<Found[]> {
  const git = paths.some(isGitStatePath) ? await readGitState(place.workspace, HASH_ONLY) : undefined;
  const found: Found[] = [];
  for (const path of paths) {
    const isState = git && isGitStatePath(path);
    found.push(
      isState ? (git.entries.get(path.slice(GIT_PREFIX.length)) ?? null) : await inspectFile(place, path),
    );
  }
  return found;
}

export const timesOf: Checkpoints["timesOf"] = (workspace, paths) =>
  Promise.resolve(
    paths.map((path) => {
      const stats = lstatSync(systemPath(`${workspace}/${path}`), { throwIfNoEntry: false });
      return stats && { written: stats.mtimeMs, made: stats.birthtimeMs || Infinity };
    }),
  );
