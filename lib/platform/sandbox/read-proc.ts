import { readFile } from "node:fs/promises";

/** A process may end at any moment, and its files then read as empty. */
export const readOrNothing = (file: string): Promise<string> => readFile(file, "utf8").catch(() => "");
