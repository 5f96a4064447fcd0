import type { Dirent, Stats } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import type { EntryKind, FolderEntry } from "./workspace-host";

/** A named pipe or a device counts as a socket: each leads to something other than stored bytes. */
function classify(entry: Dirent | Stats): EntryKind {
  if (entry.isDirectory()) return "folder";
  if (entry.isSymbolicLink()) return "link";
  return entry.isFile() ? "file" : "socket";
}

export function kindOf(path: string): Promise<EntryKind> {
  return lstat(path).then(classify, () => "missing");
}

export async function listFolder(folder: string): Promise<FolderEntry[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.map((entry) => ({ name: entry.name, kind: classify(entry) }));
}
