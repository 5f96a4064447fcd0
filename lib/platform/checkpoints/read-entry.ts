import { closeSync, fstatSync, lstatSync, readlinkSync, readSync, type Stats } from "node:fs";
import { codeOf } from "../errors";
import { nameFromBytes } from "../workspace/odd-names";
import { isAbsence, type Folder } from "../workspace/open-folder";
import { PIECE_BYTES, putContent, putPieces } from "./content";
import type { Entry, EntryOf, UnkeptCause } from "./entry";
import type { Sink } from "./object-store";
import { openForReading, stampOf } from "./read-file";
import { readDatabaseImage, SQLITE_MAGIC } from "./sqlite-image";

const READS_OF_A_CHANGING_FILE = 3;
const CAUSES: Partial<Record<string, UnkeptCause>> = {
  EFBIG: "too_large",
  EACCES: "unreadable",
  EPERM: "unreadable",
  ELOOP: "busy",
};

const modeOf = ({ mode }: Stats): number => mode & 0o7777;
const ownerOf = ({ uid, gid }: Stats): [number, number] | undefined =>
  process.getuid?.() === 0 ? [uid, gid] : undefined;

export function folderEntry(stats: Stats): EntryOf<"folder"> {
  return { kind: "folder", mode: modeOf(stats), owner: ownerOf(stats) };
}

function* piecesFrom(descriptor: number, size: number): Generator<Uint8Array> {
  const piece = Buffer.allocUnsafe(Math.min(size, PIECE_BYTES));
  for (let at = 0; at < size; at += PIECE_BYTES) {
    const length = readSync(descriptor, piece, 0, Math.min(piece.length, size - at), at);
    if (length > 0) yield piece.subarray(0, length);
    if (length < PIECE_BYTES) return;
  }
}

async function readFileEntry(folder: Folder, name: string, sink: Sink, maxBytes: number): Promise<Entry> {
  const descriptor = openForReading(folder.at(name));
  try {
    for (let reads = 1; ; reads++) {
      const stats = fstatSync(descriptor);
      const unkept = (cause: UnkeptCause): Entry => ({ kind: "unkept", cause, mark: stampOf(stats) });
      if (!stats.isFile()) return unkept("busy");
      if (stats.size > maxBytes) return unkept("too_large");
      const file = { kind: "file", mode: modeOf(stats), owner: ownerOf(stats) } as const;

      const [head] = piecesFrom(descriptor, SQLITE_MAGIC.length);
      if (head && SQLITE_MAGIC.equals(head)) {
        const image = await readDatabaseImage(folder, name, maxBytes);
        return image ? { ...file, ...(await putContent(sink, image)), database: true } : unkept("busy");
      }
      const content = await putPieces(sink, piecesFrom(descriptor, stats.size));
      if (reads === READS_OF_A_CHANGING_FILE || stampOf(fstatSync(descriptor)) === stampOf(stats))
        return Object.assign(content, file);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** What has this name in the folder. A file's bytes go to `sink`. */
export async function readEntry(
  folder: Folder,
  name: string,
  sink: Sink,
  maxBytes: number,
): Promise<Entry | null> {
  let stats: Stats | undefined;
  try {
    stats = lstatSync(folder.at(name));
    if (stats.isFile()) return await readFileEntry(folder, name, sink, maxBytes);
    if (stats.isDirectory()) return folderEntry(stats);
    if (!stats.isSymbolicLink()) return { kind: "unkept", cause: "special" };
    return {
      kind: "link",
      target: nameFromBytes(readlinkSync(folder.at(name), "buffer")),
      owner: ownerOf(stats),
    };
  } catch (error) {
    if (isAbsence(error)) return null;
    const cause = CAUSES[codeOf(error) ?? ""];
    if (!cause) throw error;
    return { kind: "unkept", cause, mark: stampOf(stats) };
  }
}
