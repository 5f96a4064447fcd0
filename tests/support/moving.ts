import { onTestFinished } from "vitest";
import { serveFolder } from "./backups";
import { runRemit } from "./remit-process";
import { scratchFolder } from "./scratch";
import { runHere } from "./terminal";

export function newFolder() {
  const scratch = scratchFolder();
  onTestFinished(() => scratch.remove());
  return { scratch, dataDir: scratch.at("data") };
}

/** The commands and the server of a data folder, with REMIT_DATABASE_URL set. */
export function onDatabase(dataDir, { url }) {
  const env = { REMIT_DATA_DIR: dataDir, REMIT_DATABASE_URL: url };
  return {
    run: (...args) => runHere(env, ...args),
    spawn: (...args) => runRemit(args, env),
    serve: (at?) => serveFolder(dataDir, at, env),
  };
}

/** The schemas that have tables, but the job queue's. */
export const schemasIn = async (database) =>
  (
    await database.query(
      `SELECT DISTINCT schemaname FROM pg_tables WHERE schemaname !~ '^(pg_|information_|graphile_|remit_cluster)' ORDER BY 1`,
    )
  ).map(({ schemaname }) => schemaname);
