import { existsSync } from "node:fs";
import path from "node:path";
import { LRUCache } from "lru-cache";
import { changesWithoutCopies } from "./changes-without-copies";
import type { Checkpoints, Content, Snapshot, Survey } from "./checkpoints";
import { putContent, readContent } from "./content";
import { inspect, timesOf } from "./inspect";
import { ObjectStore } from "./object-store";
import { restore } from "./restore";
import { Scanner } from "./scanner";
import { compareSnapshots, objectsOf } from "./snapshots";
import { oneAtATime } from "./take-turns";
import { diffOf } from "./text-diff";

const REMEMBERED = { workspaces: 500, paths: 500_000, ms: 3_600_000 };
/** Longer than anyone takes to put a snapshot on record. */
const UNRECORDED_MS = 900_000;

export interface StoreSettings {
  /** With links resolved. */
  dataDir: string;
  key: Uint8Array;
}

/** Does the store's work in the calling thread, with synchronous I/O. A server uses `openCheckpoints`. */
export function createKeeper({ dataDir, key }: StoreSettings): Checkpoints {
  const store = new ObjectStore(path.join(dataDir, "checkpoints"), key);
  const scanners = new LRUCache<string, Scanner>({
    max: REMEMBERED.workspaces,
    maxSize: REMEMBERED.paths,
    sizeCalculation: ({ size }) => Math.min(size, REMEMBERED.paths),
    ttl: REMEMBERED.ms,
  });
  const handedOut = new LRUCache<string, Content | "snapshot">({ max: 100_000, ttl: UNRECORDED_MS });
  const restoring = oneAtATime();
  const running = new Set<Promise<unknown>>();
  let collecting: Promise<unknown> | undefined;

  /** Work that spans turns must not have objects dropped from under it. */
  async function guarded<Result>(work: () => Promise<Result>): Promise<Result> {
    while (collecting) await collecting;
    const result = work();
    running.add(result);
    return result.finally(() => running.delete(result));
  }

  async function alone<Result>(work: () => Result): Promise<Result> {
    while (collecting) await collecting;
    const result = Promise.allSettled(running).then(work);
    collecting = Promise.allSettled([result]).then(() => (collecting = undefined));
    return result;
  }

  async function take(survey: Survey): Promise<Snapshot> {
    const { workspace } = survey;
    const scanner = scanners.get(workspace) ?? new Scanner(store, dataDir, workspace);
    scanners.set(workspace, scanner);
    const { size } = scanner;
    const snapshot = await scanner.take(survey);
    if (scanner.size !== size && scanners.delete(workspace)) scanners.set(workspace, scanner);
    handedOut.set(snapshot.id, "snapshot");
    return snapshot;
  }

  return {
    take: (survey) => guarded(() => take(survey)),

    changesSince: (before, survey) =>
      guarded(async () => {
        const { id } = await take(survey);
        const { changes, dropped } = compareSnapshots(store, before, id);
        if (dropped.length === 0) return { after: id, changes };
        // The action has had git ignore these, and may have changed them too.
        const wider = await take({
          ...survey,
          named: [...survey.named, ...dropped.map((path) => ({ path }))],
        });
        return { after: wider.id, changes: compareSnapshots(store, before, wider.id).changes };
      }),

    changesWithoutCopies: (before, survey) =>
      guarded(() => changesWithoutCopies(store, dataDir, before, survey)),
    compare: (before, after) => Promise.resolve(compareSnapshots(store, before, after).changes),
    inspect,
    timesOf,
    restore: (place, steps) => guarded(() => restoring(() => restore(store, place, steps))),

    keep: (bytes, { budgetBytes }) =>
      guarded(async () => {
        const batch = store.batch(budgetBytes);
        const content = await putContent(batch, bytes);
        batch.finish();
        handedOut.set(content.hash, content);
        return content;
      }),

    read: (content) => Promise.resolve(readContent(store, content)),
    diff: (change) => Promise.resolve(diffOf(store, change)),

    collect: ({ snapshots, content, expired }) =>
      alone(() => {
        for (const id of expired) handedOut.delete(id);
        scanners.purgeStale();
        for (const workspace of [...scanners.keys()]) if (!existsSync(workspace)) scanners.delete(workspace);
        const lately = [...handedOut.entries()];
        const needed = objectsOf(
          store,
          [
            ...snapshots,
            ...lately.flatMap(([id, what]) => (what === "snapshot" ? id : [])),
            ...[...scanners.values()].flatMap(({ latest }) => latest ?? []),
          ],
          [...content, ...lately.flatMap(([, what]) => (what === "snapshot" ? [] : what))],
        );
        store.keepOnly(needed);
        return store.bytesInUse();
      }),

    bytesInUse: () => Promise.resolve(store.bytesInUse()),
    close: () => alone(() => store.close()),
  };
}
