import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import path from "node:path";
import { encodingOf } from "../../../platform/encoding";
import { codeOf, CommandError } from "../../../platform/errors";

export const MAX_SETTINGS_BYTES = 2 * 1024 * 1024;

/** A text that is absent means no file. */
export interface FileChange {
  file: string;
  before: string | undefined;
  after: string | undefined;
  /** `own` and `everyone` are for a new file, and one that exists keeps its mode. `secret` always applies. */
  readers: "own" | "everyone" | "secret";
}

export function unusable(file: string, cause: string, line?: number): CommandError {
  return new CommandError(`${file}${line === undefined ? "" : `, line ${line}`}: ${cause}.`, 2);
}

/** Gives only text that is written back as the same bytes, so a byte-order mark stays in it. */
export function readText(file: string, maxBytes = MAX_SETTINGS_BYTES): string | undefined {
  let bytes: Buffer;
  try {
    const stats = fs.statSync(file);
    if (!stats.isFile()) throw unusable(file, "it is not a file");
    if (stats.size > maxBytes) throw unusable(file, `it is larger than ${maxBytes} bytes`);
    bytes = fs.readFileSync(file);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error instanceof CommandError ? error : unusable(file, `it cannot be read (${codeOf(error)})`);
  }
  if (encodingOf(bytes) !== "utf-8" || bytes.includes(0)) {
    throw unusable(file, "it is UTF-16 or binary; save it as UTF-8", 1);
  }
  if (isUtf8(bytes)) return bytes.toString();
  const lines = bytes.toString("latin1").split("\n");
  const line = lines.findIndex((text) => !isUtf8(Buffer.from(text, "latin1"))) + 1;
  throw unusable(file, "it is not UTF-8; save it as UTF-8", line);
}

/** Where a write must go to leave links as they are, also one whose target is yet to be made. */
function followLinks(file: string): string {
  if (fs.statSync(file, { throwIfNoEntry: false })) return fs.realpathSync(file);
  const folder = followLinks(path.dirname(file));
  const isLink = fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink
    ? followLinks(path.resolve(folder, fs.readlinkSync(file)))
    : path.join(folder, path.basename(file));
}

/** The folders that writing `file` would make, outermost first. */
export function missingFolders(file: string): string[] {
  const folder = path.dirname(file);
  return fs.existsSync(folder) ? [] : [...missingFolders(folder), folder];
}

export function isChange({ before, after }: FileChange): boolean {
  return before !== after;
}

function cannotWrite({ file }: FileChange, error: unknown, advice = ""): CommandError {
  return new CommandError(`${file} cannot be written (${codeOf(error)}).${advice}`);
}

export function assertWritable(change: FileChange): void {
  try {
    const target = followLinks(change.file);
    if (change.before !== undefined) fs.accessSync(target, fs.constants.W_OK);
    fs.accessSync(path.dirname(missingFolders(target)[0] ?? target), fs.constants.W_OK);
  } catch (error) {
    throw cannotWrite(change, error, change.readers === "everyone" ? " Machine-wide files need sudo." : "");
  }
}

function replaceFile(target: string, text: string, readers: FileChange["readers"]): void {
  for (const folder of missingFolders(target)) {
    fs.mkdirSync(folder);
    fs.chmodSync(folder, readers === "everyone" ? 0o755 : 0o700);
  }
  const old = fs.statSync(target, { throwIfNoEntry: false });
  const usual = readers === "everyone" ? 0o644 : 0o600;
  const draft = path.join(path.dirname(target), `.remit-${randomUUID()}.tmp`);
  try {
    fs.writeFileSync(draft, text, { mode: 0o600, flag: "wx", flush: true });
    const { uid, gid } = fs.statSync(draft);
    if (old && (old.uid !== uid || old.gid !== gid)) fs.chownSync(draft, old.uid, old.gid);
    fs.chmodSync(draft, old && readers !== "secret" ? old.mode & 0o7777 : usual);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** A reader sees the old file or the new, never a part. A file that would stay the same is not touched. */
export function applyChange(change: FileChange): void {
  if (!isChange(change)) return;
  try {
    const target = followLinks(change.file);
    if (change.after === undefined) fs.rmSync(target, { force: true });
    else replaceFile(target, change.after, change.readers);
  } catch (error) {
    throw cannotWrite(change, error);
  }
}

export function describeChange({ file, before, after }: FileChange, dryRun = false): string {
  const [would, did] =
    after === undefined
      ? ["remove", "Removed"]
      : before === undefined
        ? ["create", "Created"]
        : ["change", "Changed"];
  return dryRun ? `Would ${would} ${file}` : `${did} ${file}`;
}
