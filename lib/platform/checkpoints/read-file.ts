import { closeSync, constants, fstatSync, openSync, readFileSync, type Stats } from "node:fs";
import { isAbsence } from "../workspace/open-folder";

/** A link is not followed, and a pipe does not block the open. */
export function openForReading(path: string | Buffer): number {
  return openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
}

/** Nothing if it is missing or no regular file. Throws EFBIG past `maxBytes`. */
export function readWholeFile(path: string | Buffer, maxBytes: number): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openForReading(path);
    const stats = fstatSync(descriptor);
    if (stats.size > maxBytes) throw Object.assign(new Error("The file is too large"), { code: "EFBIG" });
    return stats.isFile() ? readFileSync(descriptor) : undefined;
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Differs after any write. No program can set `ctime` back. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
}

/** False while a further write could still get the same timestamp, as file systems' clocks are coarse. */
export function isSettled({ ctimeMs }: Stats, lookedAt: number): boolean {
  return ctimeMs < lookedAt - (ctimeMs % 1000 === 0 ? 2000 : 25);
}
