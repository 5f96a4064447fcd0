import { closeSync, constants, existsSync, lstatSync, mkdirSync, openSync, readdirSync } from "node:fs";
import { codeOf } from "../errors";
import { nameFromBytes, systemPath } from "./odd-names";

/** Linux's flag for a descriptor that only marks a place, and so needs no leave to read the folder. */
const O_PATH = 0o10000000;
const HOLDS_FOLDERS = process.platform === "linux" && existsSync("/proc/self/fd");

/** A folder that was reached through no link. On Linux it stays that folder, whatever is renamed meanwhile. */
export interface Folder {
  /** The path by which to reach something in it. */
  at(name: string): string | Buffer;
  close(): void;
}

/** Node has no `openat`, but a descriptor's name under /proc does the same. */
function holdFolder(path: string | Buffer): Folder {
  const descriptor = openSync(path, O_PATH | constants.O_DIRECTORY | constants.O_NOFOLLOW);
  return {
    at: (name) => systemPath(`/proc/self/fd/${descriptor}/${name}`),
    close: () => closeSync(descriptor),
  };
}

function checkFolder(path: string | Buffer): Folder {
  if (!lstatSync(path).isDirectory()) throw Object.assign(new Error("Not a folder"), { code: "ENOTDIR" });
  return { at: (name) => `${path.toString()}/${name}`, close: () => undefined };
}

const enter = HOLDS_FOLDERS ? holdFolder : checkFolder;

function makeFolder(path: string | Buffer): void {
  try {
    mkdirSync(path);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

function explain(error: unknown, path: string): Error {
  const code = codeOf(error);
  const fault = { ENOTDIR: "it is a link or a file, not a folder", ENOENT: "no such file or directory" }[
    code ?? ""
  ];
  return Object.assign(new Error(`${path} cannot be entered: ${fault ?? code}.`), { code });
}

/**
 * Walks an absolute path a name at a time, so that a link which was swapped in since the path was judged cannot
 * redirect what follows. A link or a file on the way throws ENOTDIR.
 */
export function openFolder(path: string, { create = false } = {}): Folder {
  let folder = enter("/");
  let reached = "";
  for (const name of path.split("/").filter(Boolean)) {
    const parent = folder;
    reached += `/${name}`;
    try {
      if (create && !lstatSync(parent.at(name), { throwIfNoEntry: false })) makeFolder(parent.at(name));
      folder = enter(parent.at(name));
    } catch (error) {
      throw explain(error, reached);
    } finally {
      parent.close();
    }
  }
  return folder;
}

/** Calls `work` with the folder that holds `path`, and the last name of `path`. */
export async function besidePath<Result>(
  path: string,
  work: (folder: Folder, name: string) => Result | Promise<Result>,
  options?: { create: boolean },
): Promise<Result> {
  const cut = path.lastIndexOf("/");
  const folder = openFolder(path.slice(0, cut), options);
  try {
    return await work(folder, path.slice(cut + 1) || ".");
  } finally {
    folder.close();
  }
}

/** Nothing is there, or what is on the way to it is no folder. */
export function isAbsence(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "");
}

/** Sorted, and exact even where a name is not UTF-8. */
export function listNames(folder: string | Buffer): string[] {
  const names = readdirSync(folder);
  const isLossy = names.some((name) => name.includes("\uFFFD"));
  return (isLossy ? readdirSync(folder, "buffer").map(nameFromBytes) : names).sort();
}
