import { randomUUID } from "node:crypto";
import type { BigIntStats } from "node:fs";
import { lstat, mkdir, readdir, rename } from "node:fs/promises";
import path from "node:path";
import { codeOf } from "../errors";
import { sha256 } from "../hashing";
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
  /** Of the stand-in and of the real path, as the command started. */
  stamps: { standIn: string; real: string };
}

const look = (file: string): Promise<BigIntStats | undefined> =>
  lstat(file, { bigint: true }).catch(() => undefined);

/** Differs once the path, or anything below it, has changed. */
async function stampOf(file: string): Promise<string> {
  const stats = await look(file);
  const names = stats?.isDirectory() ? await readdir(file).catch(() => []) : [];
  const below: string[] = [];
  for (const name of names) below.push(await stampOf(path.join(file, name)));
  return stats ? sha256([stats.ino, stats.size, stats.ctimeNs, ...below].join()) : "";
}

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
  const real = await stampOf(target);
  if (real !== "") {
    const copy = ["-a", "--", path.basename(target), standIn];
    await inFolder(folder, (cwd) => runProgram("cp", copy, { cwd, signal }));
  }
  return { path: target, standIn, folder, stamps: { standIn: await stampOf(standIn), real } };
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
export async function carryOut({ path: target, standIn, folder, stamps }: Carried): Promise<void> {
  const isInPlace = (await realPathOf(path.dirname(standIn))) === path.dirname(standIn);
  if (!isInPlace || (await stampOf(standIn)) === stamps.standIn) return;
  const [after, real] = [await look(standIn), await look(target)];
  // No checkpoint covers a temp folder, so what someone else has put there could never be brought back.
  if (real?.isDirectory() && (await stampOf(target)) !== stamps.real)
    throw new Error("something else changed it meanwhile");

  await makeFolders(folder, path.dirname(target));
  await inFolder(path.dirname(target), async (cwd) => {
    const [name, arriving] = [path.basename(target), `.remit-${randomUUID()}`];
    if (after) await runProgram("mv", ["--", standIn, arriving], { cwd });
    if (!after || after.isDirectory() || real?.isDirectory()) await removeTree(name, cwd);
    if (after) await rename(path.join(cwd, arriving), path.join(cwd, name));
  });
}
