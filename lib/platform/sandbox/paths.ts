import { constants } from "node:fs";
import { open, readlink, realpath, type FileHandle } from "node:fs/promises";

/** Linux's flag for a handle that only refers to a file. Node does not name it. */
const O_PATH = 0o10_000_000;

export function liesIn(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** A name for what is open, which no later change of the path can redirect. It holds for child processes too. */
export const nameOf = (handle: FileHandle): string => `/proc/${process.pid}/fd/${handle.fd}`;

export const realPathOf = (path: string): Promise<string | undefined> =>
  realpath(path).catch(() => undefined);

/** Opens a real path, and refuses it if any part of it has become a link. */
export async function openExactly(path: string): Promise<FileHandle> {
  const isLinux = process.platform === "linux";
  const handle = await open(path, (isLinux ? O_PATH : constants.O_RDONLY) | constants.O_NOFOLLOW);
  try {
    const reached = isLinux ? await readlink(nameOf(handle)) : await realpath(path);
    if (reached === path && !(await handle.stat()).isSymbolicLink()) return handle;
    throw new Error(`${path} has been replaced by a link, so the sandbox does not use it.`);
  } catch (error) {
    await handle.close();
    throw error;
  }
}
