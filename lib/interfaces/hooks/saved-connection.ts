// The hook program loads this, so it checks the file by hand: loading zod would take a third of its time.
import { readFileSync } from "node:fs";
import path from "node:path";
import { codeOf, CommandError } from "../../platform/errors";

/** Where a server is, and the key or token for it. */
export interface Connection {
  url: string;
  key: string;
}

/** As `os.homedir()`, which a hook seldom needs to load. */
const homedir = (): string =>
  (process.platform !== "win32" && process.env.HOME) || process.getBuiltinModule("node:os").homedir();

/** Not moved by `XDG_CONFIG_HOME`, which some clients keep from their hooks. A guardrail covers this folder. */
export function settingsFolder(home = homedir()): string {
  return path.join(home, ".config", "remit");
}

/** `name` is a client's, for its agent's key, or `person`, for the token of `remit login`. */
export function connectionFile(name: string, home?: string): string {
  return path.join(settingsFolder(home), `${name}.json`);
}

/** Gives nothing when none has been saved. */
export function readSavedConnection(name: string, home?: string): Connection | undefined {
  const file = connectionFile(name, home);
  let saved: unknown;
  try {
    saved = JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new CommandError(`${file} cannot be read (${codeOf(error) ?? "it is not JSON"}).`, 2);
  }
  const { url, key } = Object(saved) as Record<string, unknown>;
  if (typeof url === "string" && typeof key === "string") return { url, key };
  throw new CommandError(`${file} lacks its url or its key.`, 2);
}
