import { execFile } from "node:child_process";
import { constants, existsSync, type Stats } from "node:fs";
import * as fs from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { codeOf, messageOf } from "../errors";
import { besidePath } from "./open-folder";

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK, O_DIRECTORY, COPYFILE_EXCL, COPYFILE_FICLONE } = constants;

const FILES_AT_ONCE = 8;
const HAS_FD_PATHS = existsSync("/proc/self/fd");
const IS_ROOT = process.getuid?.() === 0;

export interface CopyOrder {
  /** Absolute, with links resolved. */
  from: string;
  /** It must not exist yet. */
  to: string;
  /** A folder that is left out, wherever in the tree it is. */
  without: string;
  maxEntries: number;
  maxBytes: number;
  /** What must stay free on the disk. */
  spareBytes: number;
  signal: AbortSignal;
}

export interface Skipped {
  /** Relative, and only for showing: a name that is not UTF-8 is not exact. */
  path: string;
  cause: "special" | "unreadable" | "remit_data";
}

/** Names are bytes, since they need not be UTF-8. */
interface Place {
  from: Buffer;
  to: Buffer;
  shown: string;
}

interface Progress extends CopyOrder {
  avoided: Stats;
  freeBytes: number;
  entries: number;
  bytes: number;
  skipped: Skipped[];
}

const join = (folder: Buffer, name: Buffer): Buffer => Buffer.concat([folder, Buffer.from("/"), name]);

/**
 * Gives `use` a path to the very thing that was opened. A link that is swapped in afterwards, there or above it,
 * then leads nowhere else.
 */
async function holding(
  source: Buffer,
  flags: number,
  use: (held: Buffer, stats: Stats) => Promise<void>,
): Promise<void> {
  const handle = await fs.open(source, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | flags);
  try {
    await use(HAS_FD_PATHS ? Buffer.from(`/proc/self/fd/${handle.fd}`) : source, await handle.stat());
  } finally {
    await handle.close();
  }
}

/** Times are kept too, or `make` and its kind would take everything for new. */
async function keepAttributes(target: Buffer, stats: Stats): Promise<void> {
  if (IS_ROOT) await fs.lchown(target, stats.uid, stats.gid);
  if (!stats.isSymbolicLink()) await fs.chmod(target, stats.mode & 0o7777);
  await fs.lutimes(target, stats.atime, stats.mtime);
}

function copyFile(progress: Progress, { from, to, shown }: Place): Promise<void> {
  return holding(from, 0, async (held, stats) => {
    if (!stats.isFile()) return void progress.skipped.push({ path: shown, cause: "special" });
    progress.bytes += stats.size;
    if (progress.bytes > progress.maxBytes) throw new Error(`it holds more than ${progress.maxBytes} bytes`);
    if (progress.bytes > progress.freeBytes) throw new Error("the data folder's disk has no room for it");
    await fs.copyFile(held, to, COPYFILE_EXCL | COPYFILE_FICLONE);
    await keepAttributes(to, stats);
  });
}

async function copyLink({ from, to }: Place): Promise<void> {
  const stats = await fs.lstat(from);
  await fs.symlink(await fs.readlink(from, "buffer"), to);
  if (stats.isSymbolicLink()) await keepAttributes(to, stats);
}

/** What has gone since its folder was listed is no part of the workspace any more. */
async function unlessOutOfReach(progress: Progress, place: Place, copy: () => Promise<void>): Promise<void> {
  progress.signal.throwIfAborted();
  try {
    await copy();
  } catch (error) {
    const code = codeOf(error) ?? "";
    if (["EACCES", "ELOOP", "ENOTDIR", "EINVAL"].includes(code))
      progress.skipped.push({ path: place.shown, cause: "unreadable" });
    else if (code !== "ENOENT") throw error;
  }
}

/** Waits for every worker even when one fails, as their folder's handle is closed next. */
async function inParallel(tasks: (() => Promise<void>)[]): Promise<void> {
  const work = async (): Promise<void> => {
    for (let task = tasks.pop(); task; task = tasks.pop()) await task();
  };
  const results = await Promise.allSettled(Array.from({ length: FILES_AT_ONCE }, work));
  for (const result of results) if (result.status === "rejected") throw result.reason;
}

function copyFolder(progress: Progress, folder: Place): Promise<void> {
  return holding(folder.from, O_DIRECTORY, async (held, stats) => {
    if (stats.dev === progress.avoided.dev && stats.ino === progress.avoided.ino)
      return void progress.skipped.push({ path: folder.shown, cause: "remit_data" });
    const entries = await fs.readdir(held, { withFileTypes: true, encoding: "buffer" });
    progress.entries += entries.length;
    if (progress.entries > progress.maxEntries)
      throw new Error(`it holds more than ${progress.maxEntries} files and folders`);
    await fs.mkdir(folder.to, 0o700);

    const leaves: (() => Promise<void>)[] = [];
    for (const entry of entries) {
      const name = Buffer.from(entry.name);
      const shown = path.posix.join(folder.shown, name.toString());
      const place = { from: join(held, name), to: join(folder.to, name), shown };
      const attempt = (copy: () => Promise<void>) => () => unlessOutOfReach(progress, place, copy);
      if (entry.isDirectory()) await attempt(() => copyFolder(progress, place))();
      else if (entry.isFile()) leaves.push(attempt(() => copyFile(progress, place)));
      else if (entry.isSymbolicLink()) leaves.push(attempt(() => copyLink(place)));
      else progress.skipped.push({ path: shown, cause: "special" });
    }
    await inParallel(leaves);
    await keepAttributes(folder.to, stats);
  });
}

/** Copies bytes, modes, times and links, and follows no link. After a failure, the caller removes what there is. */
export async function copyWorkspace(order: CopyOrder): Promise<Skipped[]> {
  const { from, to, without, spareBytes, signal } = order;
  try {
    await fs.mkdir(path.dirname(to), { recursive: true, mode: 0o700 });
    const disk = await fs.statfs(path.dirname(to));
    const freeBytes = disk.bavail * disk.bsize - spareBytes;
    const progress = { ...order, avoided: await fs.stat(without), freeBytes, entries: 0, bytes: 0 };
    const skipped: Skipped[] = [];
    await besidePath(from, (parent, name) =>
      copyFolder(
        { ...progress, skipped },
        { from: Buffer.from(parent.at(name)), to: Buffer.from(to), shown: "" },
      ),
    );
    return skipped;
  } catch (error) {
    signal.throwIfAborted();
    const cause = codeOf(error) ?? messageOf(error);
    throw new Error(`The workspace could not be copied: ${cause}.`, { cause: error });
  }
}

const run = promisify(execFile);

/** A command can leave folders that are locked, or nested deeper than any path can name. `rm` manages the depth. */
export async function removeCopy(folder: string): Promise<void> {
  const remove = (): Promise<unknown> => run("rm", ["-rf", "--", folder]);
  await remove().catch(() => run("chmod", ["-R", "u+rwx", folder]).then(remove, remove));
}
