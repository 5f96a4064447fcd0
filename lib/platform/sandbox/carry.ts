import { randomUUID } from "node:crypto";
import type { BigIntStats } from "node:fs";
import { lstat, mkdir, rename } from "node:fs/promises";
import path from "node:path";
import { codeOf } from "../errors";
import { nameOf, openExactly, realPathOf } from "./paths";
import { removeTree, runProgram } from "./scratch";

/**
 * A path that a command creates, replaces or removes in a folder that it must not see, such as `/tmp/report.txt`.
 * A mount cannot be removed or replaced, so the command gets a stand-in in a private folder.
 */
export interface Carried {
  path: string;
  standIn: string;
  /** The nearest folder above `path` that exists. */
  folder: string;
  before: BigIntStats | undefined;
}

const look = (file: string): Promise<BigIntStats | undefined> =>
  lstat(file, { bigint: true }).catch(() => undefined);

async function inFolder<Result>(folder: string, work: (cwd: string) => Promise<Result>): Promise<Result> {
  const handle = await openExactly(folder);
  try {
    return await work(process.platform === "linux" ? nameOf(handle) : folder);
  } finally {
    await handle.close();
  }
}

export async function carryIn(target: string, privateRoot: string, signal: AbortSignal): Promise<Carried> {
  let folder = path.dirname(target);
  while (!(await look(folder))?.isDirectory()) folder = path.dirname(folder);
  const standIn = path.join(privateRoot, target);
  await mkdir(path.join(privateRoot, folder), { recursive: true });
  if (await look(target)) {
    const copy = ["-a", "--", path.basename(target), standIn];
    await inFolder(folder, (cwd) => runProgram("cp", copy, { cwd, signal }));
  }
  return { path: target, standIn, folder, before: await look(standIn) };
}

/** Makes each missing folder down to `wanted` inside the one before it, so that no link can come between. */
async function makeFolders(existing: string, wanted: string): Promise<void> {
  let folder = existing;
  for (const name of path.relative(existing, wanted).split("/").filter(Boolean)) {
    await inFolder(folder, (cwd) => mkdir(path.join(cwd, name))).catch((error: unknown) => {
      if (codeOf(error) !== "EEXIST") throw error;
    });
    folder = path.join(folder, name);
  }
}

/** Call it only once the command has ended, when nothing can change the stand-in any more. */
export async function carryOut({ path: target, standIn, folder, before }: Carried): Promise<void> {
  const isInPlace = (await realPathOf(path.dirname(standIn))) === path.dirname(standIn);
  const after = isInPlace ? await look(standIn) : undefined;
  const isUntouched =
    after?.ino === before?.ino && after?.ctimeNs === before?.ctimeNs && !after?.isDirectory();
  if (!isInPlace || isUntouched) return;

  await makeFolders(folder, path.dirname(target));
  await inFolder(path.dirname(target), async (cwd) => {
    const [name, arriving] = [path.basename(target), `.remit-${randomUUID()}`];
    if (after) await runProgram("mv", ["--", standIn, arriving], { cwd });
    if (!after || after.isDirectory() || before?.isDirectory()) await removeTree(name, cwd);
    if (after) await rename(path.join(cwd, arriving), path.join(cwd, name));
  });
}
