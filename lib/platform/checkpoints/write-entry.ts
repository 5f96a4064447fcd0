import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  openSync,
  renameSync,
  rmdirSync,
  statSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { systemPath } from "../workspace/odd-names";
import type { Folder } from "../workspace/open-folder";
import { piecesOf } from "./content";
import type { Entry, EntryOf } from "./entry";
import type { ObjectStore } from "./object-store";
import { SIDECAR_SUFFIXES } from "./sqlite-image";

/** Always the same, so that a repeat clears away what a crash left. */
const STAGED = ".remit-restoring";
const NAME_BYTES = 255;

const isRoot = (): boolean => process.getuid?.() === 0;

/** A server that runs as root must not leave files that their user cannot change. */
export function takeOwnerOf(folder: Folder, path: string | Buffer): void {
  if (!isRoot()) return;
  const { uid, gid } = statSync(folder.at("."));
  lchownSync(path, uid, gid);
}

function settle(descriptor: number, { mode, owner }: EntryOf<"file" | "folder">): void {
  // In this order, as a new owner clears the set-id bits.
  if (owner && isRoot()) fchownSync(descriptor, ...owner);
  fchmodSync(descriptor, mode);
  fsyncSync(descriptor);
}

function using(descriptor: number, work: (descriptor: number) => void): void {
  try {
    work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function removeFile(folder: Folder, name: string): void {
  if (Buffer.byteLength(name) <= NAME_BYTES && lstatSync(folder.at(name), { throwIfNoEntry: false }))
    unlinkSync(folder.at(name));
}

/** The path holds the old entry or the new one, never a part of either. */
function replaceWith(
  store: ObjectStore,
  folder: Folder,
  name: string,
  entry: EntryOf<"file" | "link">,
): void {
  const staged = folder.at(STAGED);
  try {
    if (entry.kind === "link") {
      symlinkSync(systemPath(entry.target), staged);
      if (entry.owner && isRoot()) lchownSync(staged, ...entry.owner);
    } else {
      using(openSync(staged, "wx", 0o600), (descriptor) => {
        for (const hash of piecesOf(store, entry)) writeFileSync(descriptor, store.get(hash));
        settle(descriptor, entry);
      });
    }
    renameSync(staged, folder.at(name));
  } finally {
    removeFile(folder, STAGED);
  }
}

const isDatabase = (entry: Entry | null): entry is EntryOf<"file"> =>
  entry?.kind === "file" && entry.database === true;

function change(
  store: ObjectStore,
  folder: Folder,
  name: string,
  from: Entry | null,
  to: Entry | null,
): void {
  const path = folder.at(name);
  removeFile(folder, STAGED);
  if (isDatabase(from) || isDatabase(to)) {
    // Its log must go, or it would be applied to the restored file. Merged first, a crash here loses nothing.
    if (isDatabase(from)) replaceWith(store, folder, name, from);
    for (const suffix of SIDECAR_SUFFIXES) removeFile(folder, name + suffix);
  }
  if (from?.kind === "folder" && to?.kind !== "folder") rmdirSync(path);
  else if (from && from.kind !== "folder" && (!to || to.kind === "folder")) unlinkSync(path);

  if (to?.kind === "file" || to?.kind === "link") replaceWith(store, folder, name, to);
  if (to?.kind !== "folder") return;
  if (from?.kind !== "folder") mkdirSync(path, to.mode | 0o400);
  using(openSync(path, constants.O_DIRECTORY | constants.O_NOFOLLOW), (descriptor) => settle(descriptor, to));
}

function isWritable(folder: Folder): boolean {
  try {
    accessSync(folder.at("."), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Makes the folder's new and removed names durable. */
export function syncFolder(folder: Folder): void {
  using(openSync(folder.at("."), "r"), fsyncSync);
}

/** Turns `from` into `to`. It never writes through a link, or into a file that has other names too. */
export function writeEntry(
  store: ObjectStore,
  folder: Folder,
  name: string,
  from: Entry | null,
  to: Entry | null,
): void {
  const lockedMode = isWritable(folder) ? undefined : statSync(folder.at(".")).mode;
  if (lockedMode !== undefined) chmodSync(folder.at("."), lockedMode | 0o700);
  try {
    change(store, folder, name, from, to);
  } finally {
    if (lockedMode !== undefined) chmodSync(folder.at("."), lockedMode);
  }
}
