import { LRUCache } from "lru-cache";
import type { Content, StoreLimits } from "../../platform/checkpoints/checkpoints";
import { isSameEntry, type Entry } from "../../platform/checkpoints/entry";
import { messageOf } from "../../platform/errors";
import { INSTALLATION } from "../../platform/event-log/event-bus";
import { dumpDatabase } from "../../platform/postgres/dump-database";
import { isDatabaseMissing } from "../../platform/postgres/restore-database";
import type { Services } from "../services";
import { databasesOf, type RegisteredDatabase } from "../workspaces/databases";
import type { Reach } from "./reach";
import type { Dumps, SeenChange } from "./stored-checkpoint";

export const databasePath = (id: string): string => `database:${id}`;

/** A dump takes part in a rollback's plan as a file would. */
export const dumpEntry = ({ hash, size }: Content): Entry => ({ kind: "file", mode: 0, hash, size });

const NOT_DUMPED: Entry = { kind: "unkept", cause: "unreadable" };

const caches = new WeakMap<Services, LRUCache<string, Promise<RegisteredDatabase[]>>>();

/** Nearly every command asks this, so the answer is kept until a registration changes. */
function registeredFor(services: Services, workspace: string): Promise<RegisteredDatabase[]> {
  const cache = caches.get(services) ?? new LRUCache({ max: 10_000 });
  if (!caches.has(services)) {
    caches.set(services, cache);
    services.events.subscribe(
      INSTALLATION,
      ({ type }) => /^(?:workspace|database)\./.test(type) && cache.clear(),
    );
  }
  let found = cache.get(workspace);
  if (!found) {
    cache.set(workspace, (found = databasesOf(services, workspace)));
    found.catch(() => cache.delete(workspace));
  }
  return found;
}

/** The dump is kept in the store, which throws if it has no room. `cause` says why there is no dump. */
export async function keepDump(
  { localHost }: Services,
  { url }: RegisteredDatabase,
  limits: StoreLimits,
): Promise<Content | { cause: string }> {
  const dump = await dumpDatabase(url).catch((error: unknown) => messageOf(error).replace(/\.$/, ""));
  return typeof dump === "string" ? { cause: dump } : localHost.checkpoints.keep(dump, limits);
}

/** Analysis cannot see into a script, so any action that is not confined to named files may change a database. */
export async function dumpDatabases(
  services: Services,
  workspace: string,
  reach: Reach,
  limits: StoreLimits,
): Promise<{ dumps: Dumps; faults: { name: string; cause: string }[] }> {
  const [dumps, faults]: [Dumps, { name: string; cause: string }[]] = [[], []];
  for (const database of reach.wide ? await registeredFor(services, workspace) : []) {
    const { id, name } = database;
    const dump = await keepDump(services, database, limits);
    if ("cause" in dump) faults.push({ name, ...dump });
    else dumps.push({ id, name, ...dump });
  }
  return { dumps, faults };
}

/** One that has been dropped is `null`. One that cannot be dumped is unkept, and so is never restored over. */
export async function currentDumps(
  services: Services,
  workspace: string,
  paths: readonly string[],
  limits: StoreLimits,
): Promise<Map<string, { entry: Entry | null; database: RegisteredDatabase }>> {
  const found = new Map<string, { entry: Entry | null; database: RegisteredDatabase }>();
  for (const database of paths.length > 0 ? await registeredFor(services, workspace) : []) {
    if (!paths.includes(databasePath(database.id))) continue;
    const dump = await keepDump(services, database, limits);
    const entry =
      "cause" in dump ? ((await isDatabaseMissing(database.url)) ? null : NOT_DUMPED) : dumpEntry(dump);
    found.set(databasePath(database.id), { database, entry });
  }
  return found;
}

export async function databaseChanges(
  services: Services,
  workspace: string,
  dumps: Dumps,
  limits: StoreLimits,
): Promise<SeenChange[]> {
  const now = await currentDumps(
    services,
    workspace,
    dumps.map(({ id }) => databasePath(id)),
    limits,
  );
  return dumps.flatMap((dump) => {
    const [path, before] = [databasePath(dump.id), dumpEntry(dump)];
    const after = now.get(path)?.entry;
    return after === undefined || isSameEntry(before, after)
      ? []
      : { path, before, after, database: dump.name };
  });
}
