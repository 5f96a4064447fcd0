import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { promisify } from "node:util";
import { deflate } from "node:zlib";
import { structuredPatch, type StructuredPatchHunk } from "diff";

/** A file or a link, as git sees it. A link's bytes are its target. */
export interface Blob {
  mode: "100644" | "100755" | "120000";
  bytes: Buffer;
}

/** A larger file is written whole and compressed, as a binary one is. */
const MAX_TEXT_BYTES = 2 * 2 ** 20;
/** Comparing lines blocks the server. Past this, the hunk replaces every line, which is as exact. */
const COMPARE_MS = 25;
const NO_BYTES = Buffer.alloc(0);

/** Every byte that could mislead a reader of the header is written in octal. */
function quotedName(side: "a" | "b", path: Buffer): string {
  const name = path.toString("latin1");
  if (/^[\w./+@=,-]+$/.test(name)) return `${side}/${name}`;
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${side}/${name.replace(/[^ -~]|["\\]/g, octal)}"`;
}

function objectId(blob: Blob | undefined): string {
  if (!blob) return "0".repeat(40);
  return createHash("sha1").update(`blob ${blob.bytes.length}\0`).update(blob.bytes).digest("hex");
}

const BASE85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/** A line's first letter says how many bytes it holds: A is 1, and z is 52. */
const LENGTHS = BASE85.slice(10, 62);
const LINES_A_TURN = 2000;

function base85Line(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  const digits = [LENGTHS.charAt(bytes.length - 1)];
  for (let at = 0; at < padded.length; at += 4) {
    const word = padded.readUInt32BE(at);
    for (let unit = 85 ** 4; unit >= 1; unit /= 85) digits.push(BASE85.charAt(Math.floor(word / unit) % 85));
  }
  return digits.join("");
}

async function literal(bytes: Buffer): Promise<string> {
  const packed = await promisify(deflate)(bytes);
  const lines = [`literal ${bytes.length}`];
  for (let at = 0; at < packed.length; at += LENGTHS.length) {
    lines.push(base85Line(packed.subarray(at, at + LENGTHS.length)));
    if (lines.length % LINES_A_TURN === 0) await nextTurn();
  }
  return `${lines.join("\n")}\n`;
}

function replacingAll(before: string, after: string): StructuredPatchHunk {
  const [old = [], fresh = []] = [before, after].map((text) => text.match(/[^\n]*\n|[^\n]+/g) ?? []);
  const signed = (sign: string) => (line: string) =>
    line.endsWith("\n") ? sign + line.slice(0, -1) : `${sign}${line}\n\\ No newline at end of file`;
  const lines = [...old.map(signed("-")), ...fresh.map(signed("+"))];
  return { oldStart: 1, oldLines: old.length, newStart: 1, newLines: fresh.length, lines };
}

function hunksOf(before: string, after: string): string[] {
  const compared = structuredPatch("", "", before, after, "", "", { context: 3, timeout: COMPARE_MS });
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  return (compared?.hunks ?? [replacingAll(before, after)]).map(
    ({ oldStart, oldLines, newStart, newLines, lines }) =>
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join("\n")}`,
  );
}

const isText = (bytes: Buffer): boolean =>
  bytes.length <= MAX_TEXT_BYTES && isUtf8(bytes) && !bytes.includes(0);

function modeLines(before: Blob | undefined, after: Blob | undefined): string[] {
  if (!before) return [`new file mode ${after?.mode}`];
  if (!after) return [`deleted file mode ${before.mode}`];
  return before.mode === after.mode ? [] : [`old mode ${before.mode}`, `new mode ${after.mode}`];
}

/** One path's part of a patch for `git apply`. Whatever is not UTF-8 is encoded, so a string holds it exactly. */
export async function gitPatch(path: Buffer, before?: Blob, after?: Blob): Promise<string> {
  if (before && after && (before.mode === "120000") !== (after.mode === "120000"))
    return (await gitPatch(path, before, undefined)) + (await gitPatch(path, undefined, after));
  const [old, fresh] = [before?.bytes ?? NO_BYTES, after?.bytes ?? NO_BYTES];
  const keptMode = before?.mode === after?.mode ? ` ${before?.mode}` : "";
  if (keptMode && old.equals(fresh)) return "";

  const [a, b] = [quotedName("a", path), quotedName("b", path)];
  const lines = [`diff --git ${a} ${b}`, ...modeLines(before, after)];
  const ids = [objectId(before), objectId(after)];
  if (ids[0] !== ids[1]) lines.push(`index ${ids.join("..")}${keptMode}`);
  const body = old.equals(fresh)
    ? []
    : isText(old) && isText(fresh)
      ? [
          `--- ${before ? a : "/dev/null"}`,
          `+++ ${after ? b : "/dev/null"}`,
          ...hunksOf(old.toString(), fresh.toString()),
        ]
      : ["GIT binary patch", await literal(fresh), await literal(old)];
  return `${[...lines, ...body].join("\n")}\n`;
}
