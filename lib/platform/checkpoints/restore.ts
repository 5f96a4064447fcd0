import { posix } from "node:path";
import { codeOf, messageOf } from "../errors";
import { besidePath } from "../workspace/open-folder";
import type { RestoreStep, StepOutcome } from "./checkpoints";
import { isGitState, isSameEntry, type Entry, type PathChange } from "./entry";
import { GIT_PREFIX } from "./git/git-state";
import { findRepository } from "./git/repository";
import { writeGitState } from "./git/write-git-state";
import { absolutePath, inspect, inspectFile, type Place } from "./inspect";
import type { ObjectStore } from "./object-store";
import { readEntry } from "./read-entry";
import { syncFolder, writeEntry } from "./write-entry";

const DONE = { status: "done" } as const;
const CONFLICT = { status: "conflict" } as const;
const FAULTS: Partial<Record<string, string>> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is spent",
  EACCES: "the server's user may not change it",
  EPERM: "the server's user may not change it",
  EROFS: "its file system is read-only",
};

const isFolder = (entry: Entry | null): boolean => entry?.kind === "folder";

/** Between a folder and anything else the path is briefly empty, and a crash can leave it so. */
function isHalfway(found: Entry | null, { before, after }: PathChange): boolean {
  return found === null && isFolder(before) !== isFolder(after);
}

/** For content that was seen while the store was full, so that the rollback can still be undone. */
async function keepCopy(store: ObjectStore, place: Place, path: string): Promise<void> {
  const batch = store.batch(Infinity);
  await besidePath(absolutePath(place, path), (folder, name) =>
    readEntry(folder, name, batch, place.limits.fileBytes),
  );
  batch.finish();
}

async function takeStep(store: ObjectStore, place: Place, step: RestoreStep): Promise<StepOutcome> {
  const { path, before, after } = step;
  const look = async (): Promise<Entry | null> =>
    isGitState(step) ? ((await inspect(place, [path]))[0] ?? null) : inspectFile(place, path);
  const found = await look();
  if (isSameEntry(found, after)) return DONE;
  if (!isSameEntry(found, before) && !isHalfway(found, step)) return CONFLICT;

  if (found?.kind === "file" && !store.has(found.hash)) {
    await keepCopy(store, place, path).catch((error: unknown) => {
      if (step.observed)
        throw new Error("it may be a person's, and the store has no room for a copy", { cause: error });
    });
  }
  if (isGitState(step)) {
    const repository = findRepository(place.workspace);
    if (!repository) return CONFLICT;
    await writeGitState(store, repository, path.slice(GIT_PREFIX.length), after);
  } else {
    await besidePath(
      absolutePath(place, path),
      (folder, name) => writeEntry(store, folder, name, found, after),
      {
        create: true,
      },
    );
  }
  return isSameEntry(await look(), after)
    ? DONE
    : { status: "failed", cause: "its hash differs from the checkpoint's" };
}

function outcomeOf(error: unknown): StepOutcome {
  const code = codeOf(error) ?? "";
  if (code === "ENOTEMPTY") return { ...CONFLICT, occupied: true };
  // A link or a file has taken the place of a folder on the way.
  if (code === "ENOTDIR") return CONFLICT;
  return { status: "failed", cause: FAULTS[code] ?? (code || messageOf(error)) };
}

/** First what empties folders, deepest first; then what fills them; the repository last. */
function inSafeOrder(steps: readonly PathChange[]): PathChange[] {
  const byPath = steps.toSorted((one, other) => (one.path < other.path ? -1 : 1));
  const clears = ({ before, after }: PathChange): boolean =>
    after === null || (isFolder(before) && !isFolder(after));
  const files = byPath.filter((step) => !isGitState(step));
  return [
    ...files.filter(clears).reverse(),
    ...files.filter((step) => !clears(step)),
    ...byPath.filter(isGitState),
  ];
}

export async function restore(
  store: ObjectStore,
  place: Place,
  steps: readonly PathChange[],
): Promise<StepOutcome[]> {
  const outcomes = new Map<PathChange, StepOutcome>();
  for (const step of inSafeOrder(steps.filter(({ after }) => after?.kind !== "unkept")))
    outcomes.set(step, await takeStep(store, place, step).catch(outcomeOf));
  // Once for each folder. One that has gone needs none.
  const byFolder = new Map(steps.map(({ path }) => [posix.dirname(path), path]));
  for (const path of byFolder.values())
    await besidePath(absolutePath(place, path), syncFolder).catch(() => undefined);
  return steps.map((step) => outcomes.get(step) ?? { status: "failed", cause: "no copy of it was kept" });
}
