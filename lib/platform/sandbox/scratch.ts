import { execFile } from "node:child_process";
import { lstat, mkdir, mkdtemp, readdir, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { codeOf } from "../errors";

export const runProgram = promisify(execFile);

/** Holds a folder for each running command: its private temp folders and home. No sandbox shows this one. */
export async function scratchRoot(): Promise<string> {
  const user = process.getuid?.() ?? 0;
  const root = path.join(await realpath(tmpdir()), `remit-sandbox-${user}`);
  await mkdir(root, { recursive: true, mode: 0o700 });
  const found = await lstat(root);
  if (!found.isDirectory() || found.uid !== user) throw new Error(`${root} belongs to someone else.`);
  return root;
}

export async function makeScratch(): Promise<string> {
  return mkdtemp(path.join(await scratchRoot(), `${process.pid}-`));
}

/** `rm` follows no link, even one that is swapped in as it works. A command may have left folders closed. */
export async function removeTree(name: string, cwd?: string): Promise<void> {
  const remove = (): Promise<unknown> => runProgram("rm", ["-rf", "--", name], { cwd });
  await remove().catch(async () => {
    await runProgram("chmod", ["-R", "u+rwX", "--", name], { cwd });
    await remove();
  });
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

/** Removes what a process that was killed left behind. */
export async function sweepScratch(): Promise<void> {
  const root = await scratchRoot();
  const left = (await readdir(root)).filter((name) => !isAlive(Number.parseInt(name)));
  await Promise.allSettled(left.map((name) => removeTree(path.join(root, name))));
}
