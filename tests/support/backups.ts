import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import { readConfig } from "@/lib/platform/config";
import { startServer } from "@/lib/server";
import { ADMIN_TOKEN } from "./api-client";
import { callersOf } from "./callers";
import { databaseUrlOf } from "./on-postgres";
import { scratchFolder } from "./scratch";
import { runHere } from "./terminal";

const FIRST_VERSION = path.resolve(import.meta.dirname, "..", "fixtures", "first-version");

/** Runs `remit backup`, `remit restore` or `remit migrate` on a data folder, in this process. */
export const onHost = (dataDir, ...args) =>
  runHere({ REMIT_DATA_DIR: dataDir, REMIT_DATABASE_URL: databaseUrlOf(dataDir) }, ...args);

/** Starts a server on a data folder as it is. With `at`, its clock starts there. */
export async function serveFolder(dataDir, at = Date.now(), env = {}) {
  const offset = at - Date.now();
  const config = readConfig(
    { REMIT_DATA_DIR: dataDir, REMIT_ADMIN_TOKEN: ADMIN_TOKEN, ...env },
    { port: "0" },
  );
  const faults = [];
  const server = await startServer(config, {
    panel: false,
    containment: { sandbox: undefined, lack: "none is needed" },
    now: () => new Date(Date.now() + offset),
    logger: { error: (message, cause) => faults.push(`${message}: ${cause}`) },
  });
  onTestFinished(() => server.close());
  const callers = callersOf(server.url);
  const events = async (type) =>
    (await callers.admin.ok.get("/audit/events?limit=1000")).items.filter((event) => event.type === type);
  return {
    ...callers,
    url: server.url,
    services: server.runtime.services,
    close: server.close,
    faults,
    events,
  };
}

/** A copy of the data folder that the first version wrote, with what that version answered. */
export function firstVersion() {
  const scratch = scratchFolder();
  onTestFinished(() => scratch.remove());
  // A URI would end at either sign.
  const dataDir = scratch.at("data #1?");
  cpSync(path.join(FIRST_VERSION, "data"), dataDir, { recursive: true });
  const expected = JSON.parse(readFileSync(path.join(FIRST_VERSION, "expected.json"), "utf8"));
  const serve = (folder = dataDir) => serveFolder(folder, Date.parse(expected.verified.head.time) + 1000);
  return { scratch, dataDir, expected, serve, at: (...names) => path.join(dataDir, ...names) };
}
