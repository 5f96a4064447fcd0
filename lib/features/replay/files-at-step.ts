import { isSameEntry, type PathChange } from "../../platform/checkpoints/entry";
import type { Db } from "../../platform/database/client";
import { pacer } from "../../platform/pace";
import { changesOf, hasExpired } from "../checkpoints/stored-checkpoint";
import { reportOf } from "../rollback/stored-rollback";
import type { FileChange } from "./log-outline";

const PAGE_SIZE = 100;

/** One path, from before the run first changed it to how it stood at a step. */
export interface FileAtStep extends PathChange {
  /** The step itself changed it. */
  now: boolean;
  /** The store no longer has the content of one side. */
  expired: boolean;
  actionIds: string[];
}

interface Recorded {
  paths: (PathChange & { database?: string | undefined })[];
  expired: boolean;
}

const idOf = (change: FileChange): string => ("actionId" in change ? change.actionId : change.rollbackId);

async function readRecorded(db: Db, changes: FileChange[]): Promise<Map<string, Recorded>> {
  const ids = { in: changes.map(idOf) };
  const recorded = new Map<string, Recorded>();
  const select = { actionId: true, before: true, changes: true };
  for (const row of await db.checkpoint.findMany({ where: { actionId: ids }, select }))
    recorded.set(row.actionId, { paths: changesOf(row)?.paths ?? [], expired: hasExpired(row) });
  for (const row of await db.rollback.findMany({ where: { id: ids }, omit: { plan: true } })) {
    const paths = reportOf(row)?.changes.filter(({ status }) => status === "restored") ?? [];
    recorded.set(row.id, { paths, expired: row.expiredAt !== null });
  }
  return recorded;
}

/**
 * What the run had changed once the log's step at `seq` was done, from the records of its checkpoints and rollbacks.
 * The workspace itself is not looked at. `isOwn` says whether that step is the one being looked at.
 * `putBack` has the paths that it returned to how they began.
 */
export async function filesAtStep(
  db: Db,
  all: readonly FileChange[],
  { seq, isOwn }: { seq: number; isOwn: boolean },
): Promise<{ changed: FileAtStep[]; putBack: string[] }> {
  const changes = all.filter(({ stepSeq }) => stepSeq <= seq);
  const files = new Map<string, FileAtStep>();
  const pace = pacer();
  for (let start = 0; start < changes.length; start += PAGE_SIZE, await pace()) {
    const page = changes.slice(start, start + PAGE_SIZE);
    const recorded = await readRecorded(db, page);
    for (const change of page) {
      const { paths = [], expired = false } = recorded.get(idOf(change)) ?? {};
      for (const { path, before, after, database } of paths) {
        // A dump holds every row of a database, which is not for all who may see a run.
        if (database !== undefined) continue;
        const file = files.get(path) ?? { path, before, after, now: false, expired, actionIds: [] };
        files.set(path, file);
        file.after = after;
        file.now ||= isOwn && change.stepSeq === seq;
        file.expired ||= expired;
        if ("actionId" in change) file.actionIds.push(change.actionId);
      }
    }
  }
  const sorted = [...files.values()].sort(
    (a, b) => Number(b.now) - Number(a.now) || (a.path < b.path ? -1 : 1),
  );
  return {
    changed: sorted.filter(({ before, after }) => !isSameEntry(before, after)),
    putBack: sorted.flatMap(({ path, before, after, now }) =>
      now && isSameEntry(before, after) ? path : [],
    ),
  };
}
