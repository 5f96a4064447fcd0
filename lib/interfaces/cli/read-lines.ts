import { createReadStream } from "node:fs";
import { encodingOf } from "../../platform/encoding";
import { codeOf, CommandError, messageOf } from "../../platform/errors";

export const MAX_LINE_CHARS = 64_000_000;

export interface Line {
  number: number;
  text: string;
}

export function badLine(file: string, number: number, cause: string): CommandError {
  return new CommandError(`${file === "-" ? "Standard input" : file}, line ${number}: ${cause}`, 2);
}

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "this user may not read it",
};

/** Each line feed ends a piece, so that a byte that cannot be decoded is met on its own line. */
async function* readPieces(file: string): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of (file === "-"
      ? process.stdin
      : createReadStream(file)) as AsyncIterable<Buffer>) {
      for (let start = 0; start < chunk.length;) {
        yield chunk.subarray(start, (start = chunk.indexOf("\n", start) + 1 || chunk.length));
      }
    }
  } catch (error) {
    throw new CommandError(`${file} cannot be read: ${CAUSES[codeOf(error) ?? ""] ?? messageOf(error)}.`, 2);
  }
}

async function* readText(file: string, undecodable: () => Error): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  try {
    for await (const piece of readPieces(file)) {
      decoder ??= new TextDecoder(encodingOf(piece), { fatal: true });
      yield decoder.decode(piece, { stream: true });
    }
    yield `${decoder?.decode() ?? ""}\n`;
  } catch (error) {
    throw error instanceof CommandError ? error : undecodable();
  }
}

/** Streams the lines that are not blank, with any line ends and byte-order marks. `-` is standard input. */
export async function* readLines(file: string): AsyncGenerator<Line> {
  let [number, open, afterReturn] = [1, "", false];
  for await (const chunk of readText(file, () => badLine(file, number, "It is not UTF-8 text."))) {
    const pieces = (afterReturn ? chunk.replace(/^\n/, "") : chunk).split(/\r\n|\r|\n/);
    if (chunk !== "") afterReturn = chunk.endsWith("\r");
    for (const [index, piece] of pieces.entries()) {
      open += piece;
      if (open.length > MAX_LINE_CHARS)
        throw badLine(file, number, `It is over ${MAX_LINE_CHARS} characters.`);
      if (index === pieces.length - 1) break;
      // `trim` drops a byte-order mark too, which joined files have in the middle.
      const text = open.trim();
      if (text !== "") yield { number, text };
      [number, open] = [number + 1, ""];
    }
  }
}
