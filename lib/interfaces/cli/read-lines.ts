import { createReadStream } from "node:fs";
import { codeOf, CommandError, messageOf } from "../../platform/errors";
import { linesOf, type Line } from "../../platform/text-lines";

export { MAX_LINE_CHARS } from "../../platform/text-lines";

export function badLine(file: string, number: number, cause: string): CommandError {
  return new CommandError(`${file === "-" ? "Standard input" : file}, line ${number}: ${cause}`, 2);
}

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "this user may not read it",
};

/** `-` is standard input. */
export async function* readChunks(file: string): AsyncGenerator<Buffer> {
  try {
    yield* (file === "-" ? process.stdin : createReadStream(file)) as AsyncIterable<Buffer>;
  } catch (error) {
    throw new CommandError(`${file} cannot be read: ${CAUSES[codeOf(error) ?? ""] ?? messageOf(error)}.`, 2);
  }
}

/** Streams a file's lines that are not blank. */
export function readLines(file: string): AsyncGenerator<Line> {
  return linesOf(readChunks(file), (number, cause) => badLine(file, number, cause));
}
