import { createHash } from "node:crypto";
import { sha256 } from "../../hashing";

const HEADER_BYTES = 12;
const MODE_AT = 24;
const ID_AT = 40;
const STAGE_BITS = 0x30;
const HAS_MORE_FLAGS = 0x40;

export interface IndexSummary {
  /** A digest of each entry's path, mode, stage and object, without the file times that `git status` refreshes. */
  staged: string;
  /** Tracked files and the folders that hold them. Ask through `isTracked`. */
  tracked: Set<string>;
}

/** Version 4 gives each path as a number of bytes to drop from the one before, and a new ending. */
function readDropped(bytes: Buffer, start: number): { dropped: number; at: number } {
  let at = start;
  let dropped = bytes.readUInt8(at) & 0x7f;
  while (bytes.readUInt8(at++) & 0x80) dropped = (dropped + 1) * 0x80 + (bytes.readUInt8(at) & 0x7f);
  return { dropped, at };
}

function parse(bytes: Buffer, idBytes: number): IndexSummary {
  const version = bytes.readUInt32BE(4);
  if (bytes.toString("latin1", 0, 4) !== "DIRC" || version < 2 || version > 4)
    throw new Error("Unknown index");
  const digest = createHash("sha256");
  const tracked = new Set<string>();
  let path = "";
  for (let left = bytes.readUInt32BE(8), start = HEADER_BYTES; left > 0; left--) {
    const flags = bytes.readUInt8(start + ID_AT + idBytes);
    const nameAt = start + ID_AT + idBytes + (flags & HAS_MORE_FLAGS ? 4 : 2);
    const { dropped, at } = version === 4 ? readDropped(bytes, nameAt) : { dropped: path.length, at: nameAt };
    const end = bytes.indexOf(0, at);
    if (end < 0) throw new Error("Cut index");
    path = path.slice(0, path.length - dropped) + bytes.toString("latin1", at, end);

    const id = bytes.toString("latin1", start + ID_AT, start + ID_AT + idBytes);
    digest.update(`${bytes.readUInt32BE(start + MODE_AT)} ${flags & STAGE_BITS} ${id}${path}\0`, "latin1");
    for (
      let known = path;
      known && !tracked.has(known);
      known = known.slice(0, Math.max(known.lastIndexOf("/"), 0))
    )
      tracked.add(known);
    start = version === 4 ? end + 1 : start + Math.ceil((end + 1 - start) / 8) * 8;
  }
  return { staged: digest.digest("hex"), tracked };
}

/** Git is never run, since a repository's settings can make it run anything. An unknown format is taken as bytes. */
export function summariseIndex(bytes: Buffer, idBytes: number): IndexSummary {
  try {
    return parse(bytes, idBytes);
  } catch {
    return { staged: sha256(bytes), tracked: new Set() };
  }
}

export function isTracked({ tracked }: IndexSummary, path: string): boolean {
  return tracked.has(Buffer.from(path).toString("latin1"));
}
