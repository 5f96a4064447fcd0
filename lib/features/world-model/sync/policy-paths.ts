import { readlink, realpath } from "node:fs/promises";
import path from "node:path";
import type { ModelSync } from "./sync-state";

export const MIRRORED_FILE = "world_model.yaml";

/** As many as Linux follows. */
const MAX_LINKS = 40;

/** Also of what does not exist yet. */
async function inRealFolder(file: string): Promise<string> {
  const folder = path.dirname(file);
  if (folder === file) return file;
  return path.join(await realpath(folder).catch(() => inRealFolder(folder)), path.basename(file));
}

/** The path, and each that it leads to by links. A write to any of them changes what is read there. */
async function namesOf(given: string): Promise<string[]> {
  const names: string[] = [];
  for (let name = given, links = 0; links < MAX_LINKS; links++) {
    const real = await inRealFolder(name);
    names.push(name, real);
    const target = await readlink(real).catch(() => undefined);
    if (target === undefined) break;
    name = path.resolve(path.dirname(real), target);
  }
  return names;
}

/** What no agent may change. */
export async function findPolicyPaths({ file, mirror }: ModelSync): Promise<string[]> {
  const names = await Promise.all([file, mirror].flatMap((each) => (each ? [namesOf(each.path)] : [])));
  return [...new Set(names.flat())];
}

export const MIRROR_OVERWRITES =
  "REMIT_WORLD_MODEL_FILE is the file that REMIT_WORLD_MODEL_GIT writes. Give the mirror a folder of its own.";

export async function mirrorOverwritesFile({ file, mirror }: ModelSync): Promise<boolean> {
  if (!file || !mirror) return false;
  return (await namesOf(file.path)).includes(await inRealFolder(path.join(mirror.path, MIRRORED_FILE)));
}
