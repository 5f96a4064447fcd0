import { createReadStream } from "node:fs";
import { CommandError } from "../../platform/errors";
import { readText, whyUnreadable } from "../../platform/read-text";
import { forTerminal } from "./output";

export const nameOf = (file: string): string => (file === "-" ? "<stdin>" : file);

/** The text of a file that the person named. `-` is standard input, and a fault is bad input. */
export async function readNamedFile(file: string, maxChars: number): Promise<string> {
  if (file === "") throw new CommandError("The file's name is empty.", 2);
  try {
    return await readText(file === "-" ? process.stdin : createReadStream(file), maxChars);
  } catch (error) {
    throw new CommandError(forTerminal(`${nameOf(file)} cannot be read: ${whyUnreadable(error)}.`), 2);
  }
}
