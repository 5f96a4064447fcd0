import { closeSync, existsSync, mkdirSync, openSync, realpathSync } from "node:fs";
import path from "node:path";
import Sqlite from "libsql";
import { codeOf, CommandError } from "./errors";

export interface DataFolder {
  /** With links resolved. */
  path: string;
  databaseFile: string;
  release(): void;
}

/** Creates the folder if need be, and holds it against other servers until released. */
export function claimDataFolder(folder: string): DataFolder {
  const lockFile = path.join(folder, "server.lock");
  const databaseFile = path.join(folder, "remit.db");
  try {
    makeFolder(folder);
    // Closing a file drops this process's locks on it, so only new files are touched here.
    for (const file of [lockFile, databaseFile]) if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
  } catch (error) {
    throw unwritable(folder, codeOf(error));
  }
  const lock = holdLock(lockFile, folder);
  return { path: realpathSync(folder), databaseFile, release: lock };
}

/** Not `recursive: true`, which never returns for a path under `/proc`. */
function makeFolder(folder: string): void {
  if (existsSync(folder)) return;
  makeFolder(path.dirname(folder));
  mkdirSync(folder, { mode: 0o700 });
}

/** SQLite's file lock belongs to the process, so the system frees it even after SIGKILL. */
function holdLock(lockFile: string, folder: string): () => void {
  try {
    const lock = new Sqlite(lockFile, { timeout: 0 });
    lock.exec("BEGIN EXCLUSIVE; PRAGMA user_version = 1");
    return () => {
      lock.exec("ROLLBACK");
      lock.close();
    };
  } catch (error) {
    if (codeOf(error) !== "SQLITE_BUSY") throw unwritable(folder, codeOf(error));
    throw new CommandError(
      `Another Remit server is already using ${folder}; stop it, or set REMIT_DATA_DIR to a different folder.`,
    );
  }
}

export function unwritable(folder: string, code: string | undefined): CommandError {
  const cause = code ? ` (${code})` : "";
  return new CommandError(
    `The data folder ${folder} cannot be written${cause}; fix its permissions, or set REMIT_DATA_DIR to a different folder.`,
  );
}
