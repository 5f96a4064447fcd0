import { closeSync, lstatSync, readSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isAbsence, type Folder } from "../workspace/open-folder";
import { STORE_LIMITS } from "./limits";
import { openForReading, readWholeFile, stampOf } from "./read-file";

export const SQLITE_MAGIC = Buffer.from("SQLite format 3\0");
export const SIDECAR_SUFFIXES = ["-wal", "-shm", "-journal"] as const;

const JOURNAL_MAGIC = Buffer.from("d9d505f920a163d7", "hex");
const FILE_HEADER_BYTES = 100;
const JOURNAL_HEADER_BYTES = 28;
const JOURNAL_SUM_STEP = 200;
const LOG_MAGIC = 0x377f0682;
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const RETRY_MS = 20;

type Checksum = [number, number];

function extend([first, second]: Checksum, bytes: Buffer, littleEndian: boolean): Checksum {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at + 8 <= bytes.length; at += 8) {
    first = (first + words.getUint32(at, littleEndian) + second) >>> 0;
    second = (second + words.getUint32(at + 4, littleEndian) + first) >>> 0;
  }
  return [first, second];
}

/** The frames of a write-ahead log, up to its last whole transaction. */
function committedFrames(log: Buffer): Buffer[] {
  if (log.length < LOG_HEADER_BYTES || (log.readUInt32BE(0) & ~1) !== LOG_MAGIC) return [];
  const littleEndian = (log.readUInt32BE(0) & 1) === 0;
  const frameBytes = FRAME_HEADER_BYTES + log.readUInt32BE(8);
  const salt = log.subarray(16, 24);
  const frames: Buffer[] = [];
  let committed = 0;
  let sum = extend([0, 0], log.subarray(0, 24), littleEndian);
  for (let at = LOG_HEADER_BYTES; at + frameBytes <= log.length; at += frameBytes) {
    const frame = log.subarray(at, at + frameBytes);
    sum = extend(
      extend(sum, frame.subarray(0, 8), littleEndian),
      frame.subarray(FRAME_HEADER_BYTES),
      littleEndian,
    );
    const isIntact = sum[0] === frame.readUInt32BE(16) && sum[1] === frame.readUInt32BE(20);
    if (!isIntact || !salt.equals(frame.subarray(8, 16)) || frame.readUInt32BE(0) === 0) break;
    frames.push(frame);
    if (frame.readUInt32BE(4) > 0) committed = frames.length;
  }
  return frames.slice(0, committed);
}

function resized(database: Buffer, size: number, maxBytes: number): Buffer {
  if (size > maxBytes) throw Object.assign(new Error("The database is too large"), { code: "EFBIG" });
  return Buffer.concat([database], size);
}

/** The very bytes that the file will hold once SQLite has merged the log, so that a merge is no change. */
function mergeLog(database: Buffer, log: Buffer, maxBytes: number): Buffer {
  const frames = committedFrames(log);
  const last = frames.at(-1);
  if (!last) return database;
  const pageBytes = last.length - FRAME_HEADER_BYTES;
  const size = last.readUInt32BE(4) * pageBytes;
  const image = resized(database, size, maxBytes);
  for (const frame of frames) {
    const at = (frame.readUInt32BE(0) - 1) * pageBytes;
    if (at < size) frame.copy(image, at, FRAME_HEADER_BYTES);
  }
  return image;
}

function checksumOf(page: Buffer, nonce: number): number {
  let sum = nonce;
  for (let at = page.length - JOURNAL_SUM_STEP; at > 0; at -= JOURNAL_SUM_STEP)
    sum = (sum + page.readUInt8(at)) >>> 0;
  return sum;
}

/** The file as it was before the transaction that is under way, or that a killed program left half written. */
function undoJournal(database: Buffer, journal: Buffer, maxBytes: number): Buffer {
  const isHeader = (at: number): boolean =>
    at + JOURNAL_HEADER_BYTES <= journal.length &&
    JOURNAL_MAGIC.equals(journal.subarray(at, at + JOURNAL_MAGIC.length));
  if (!isHeader(0)) return database;
  const [sectorBytes, pageBytes] = [Math.max(journal.readUInt32BE(20), 1), journal.readUInt32BE(24)];
  const image = resized(database, journal.readUInt32BE(16) * pageBytes, maxBytes);
  const recordBytes = pageBytes + 8;
  for (let header = 0; isHeader(header);) {
    let at = header + sectorBytes;
    for (let left = journal.readUInt32BE(header + 8); left > 0; left--, at += recordBytes) {
      if (at + recordBytes > journal.length) return image;
      const [place, page] = [
        (journal.readUInt32BE(at) - 1) * pageBytes,
        journal.subarray(at + 4, at + 4 + pageBytes),
      ];
      if (
        place < 0 ||
        checksumOf(page, journal.readUInt32BE(header + 12)) !== journal.readUInt32BE(at + 4 + pageBytes)
      )
        return image;
      if (place < image.length) page.copy(image, place);
    }
    header = Math.ceil(at / sectorBytes) * sectorBytes;
  }
  return image;
}

function headOf(path: string | Buffer, length: number): Buffer {
  try {
    const descriptor = openForReading(path);
    try {
      const head = Buffer.alloc(length);
      return head.subarray(0, readSync(descriptor, head));
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    if (isAbsence(error)) return Buffer.alloc(0);
    throw error;
  }
}

function tryToRead(folder: Folder, name: string, maxBytes: number): Buffer | undefined {
  const stamp = (): string => stampOf(lstatSync(folder.at(name), { throwIfNoEntry: false }));
  const sidecar = (suffix: string): Buffer =>
    readWholeFile(folder.at(name + suffix), maxBytes) ?? Buffer.alloc(0);
  const logHeader = (): Buffer => headOf(folder.at(`${name}-wal`), LOG_HEADER_BYTES);

  const [firstStamp, firstHeader] = [stamp(), logHeader()];
  const journal = sidecar("-journal");
  const database = readWholeFile(folder.at(name), maxBytes);
  const log = sidecar("-wal");
  if (!database || !logHeader().equals(firstHeader)) return undefined;
  // While the log has not started afresh, it still holds every page that was merged during the read.
  if (firstHeader.length > 0) return mergeLog(database, log, maxBytes);
  // A page is in the journal before it is overwritten, so this one covers a file that has not changed since.
  // File times are too coarse to be sure of that, but each commit also counts itself in the file's header.
  const isAtRest =
    stamp() === firstStamp &&
    sidecar("-journal").equals(journal) &&
    headOf(folder.at(name), FILE_HEADER_BYTES).equals(database.subarray(0, FILE_HEADER_BYTES));
  return isAtRest ? undoJournal(database, journal, maxBytes) : undefined;
}

/**
 * A consistent copy of a database that may be in use, or nothing if it never came to rest. SQLite is not asked:
 * opening the database would take locks and write files in the workspace.
 */
export async function readDatabaseImage(
  folder: Folder,
  name: string,
  maxBytes: number,
): Promise<Buffer | undefined> {
  const deadline = performance.now() + STORE_LIMITS.busyDatabaseSeconds * 1000;
  for (;;) {
    const image = tryToRead(folder, name, maxBytes);
    if (image || performance.now() > deadline) return image;
    await sleep(RETRY_MS);
  }
}
