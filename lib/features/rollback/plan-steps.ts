import { ancestorsOf } from "../../engine/ancestors-of";
import { describeUnkept } from "../../engine/describe-unkept";
import type { Found } from "../../platform/checkpoints/checkpoints";
import { isGitState, isSameEntry } from "../../platform/checkpoints/entry";
import { SIDECAR_SUFFIXES } from "../../platform/checkpoints/sqlite-image";
import type { RecordedChange } from "../checkpoints/stored-checkpoint";
import type { Step } from "./stored-rollback";

export const CHANGED_SINCE = "it has changed since";
export const NOT_EMPTY = "it holds something that stays";
export const ONLY_COPY = "it seems to have been moved here from a place that has no checkpoint";
const USUAL_FOLDER_MODE = 0o755;

/** A change that is to be undone, and the time within which it was made. */
export interface Undoable extends RecordedChange, Pick<Step, "actionIds" | "first" | "last" | "unreported"> {
  startsAt: number;
  endsAt: number;
}

function join(earlier: Undoable, later: Undoable): Undoable {
  const ending = later.endsAt >= earlier.endsAt ? later : earlier;
  return {
    ...earlier,
    after: ending.after,
    last: ending.last,
    endsAt: ending.endsAt,
    attributed: earlier.attributed && later.attributed,
    inferred: earlier.inferred ?? later.inferred,
    movedIn: earlier.movedIn ?? later.movedIn,
    unreported: earlier.unreported ?? later.unreported,
    actionIds: [...earlier.actionIds, ...later.actionIds],
  };
}

/** Actions that ran at once each saw the others' changes, so together they made one. Oldest first. */
function mergeOverlapping(history: readonly Undoable[]): Undoable[] {
  const merged: Undoable[] = [];
  for (const change of history.toSorted((one, other) => one.startsAt - other.startsAt)) {
    const earlier = merged.at(-1);
    if (!earlier || change.startsAt >= earlier.endsAt) {
      merged.push(change);
      continue;
    }
    const both = join(earlier, change);
    const explainsAll = (part: Undoable): boolean =>
      part.attributed && isSameEntry(part.before, both.before) && isSameEntry(part.after, both.after);
    merged[merged.length - 1] = { ...both, attributed: [earlier, change].some(explainsAll) };
  }
  return merged;
}

/** Goes back through one path's changes for as long as each found what the one before had left. */
function stepFor(history: readonly Undoable[], found: Found): Step | [] {
  const changes = mergeOverlapping(history);
  let undone = changes.pop() as Undoable;
  for (let earlier = changes.at(-1); earlier; earlier = changes.at(-1)) {
    if (!isSameEntry(earlier.after, undone.before) || earlier.before?.kind === "unkept") break;
    if (earlier.movedIn && undone.before !== null && undone.after !== null) break;
    undone = join(earlier, undone);
    changes.pop();
  }
  const { before: target, after: left } = undone;
  const step = {
    path: undone.path,
    database: undone.database,
    unreported: undone.unreported,
    inferred: undone.inferred,
    actionIds: undone.actionIds,
    first: undone.first,
    last: undone.last,
    observed: !undone.attributed,
    before: left,
    after: target,
    partly: changes.length > 0 || undefined,
  };
  // What the agent itself has written over a kept file can go with no copy, though that step cannot be undone.
  const mayLose = undone.attributed && target !== null && left?.kind === "unkept" && left.mark !== undefined;
  const unkept = [target, mayLose ? null : left].find((entry) => entry?.kind === "unkept");
  if (unkept) {
    if (found === null && target === null) return [];
    return { ...step, status: "stays", cause: `no copy was kept (${describeUnkept(unkept.cause)})` };
  }
  if (!isSameEntry(found, left)) return { ...step, status: "conflict", cause: CHANGED_SINCE };
  if (undone.movedIn && left !== null) return { ...step, status: "stays", cause: ONLY_COPY };
  return isSameEntry(left, target) ? [] : { ...step, status: "planned" };
}

const needsFolders = (step: Step): boolean =>
  step.status === "planned" && step.after !== null && !isGitState(step);

function giveUp(step: Step, status: Step["status"], cause: string): void {
  Object.assign(step, { status, cause });
}

function leaveAll(steps: readonly Step[], cause: string): void {
  for (const step of steps) if (step.status === "planned") giveUp(step, "conflict", cause);
}

const isStash = (step: Step): boolean => isGitState(step) && step.path.endsWith("/refs/stash");

/** A folder goes only once all in it has gone. Deepest first, so that its own folders are settled. */
function keepOccupiedFolders(steps: ReadonlyMap<string, Step>, found: ReadonlyMap<string, Found>): void {
  const goes = (path: string): boolean =>
    steps.get(path)?.status === "planned" && steps.get(path)?.after === null;
  const goesWithDatabase = (path: string): boolean =>
    SIDECAR_SUFFIXES.some((suffix) => path.endsWith(suffix) && goes(path.slice(0, -suffix.length)));
  for (const step of [...steps.values()].reverse()) {
    if (step.status !== "planned" || step.before?.kind !== "folder" || step.after?.kind === "folder")
      continue;
    const paths = (found.get(step.path)?.names ?? []).map((name) => `${step.path}/${name}`);
    if (!paths.every((path) => goes(path) || goesWithDatabase(path)))
      giveUp(step, step.after ? "conflict" : "stays", NOT_EMPTY);
  }
}

/** Nothing is restored through a link, over a file, or into a folder that must be left as it is. */
function skipBlockedPaths(steps: ReadonlyMap<string, Step>, found: ReadonlyMap<string, Found>): void {
  function isInTheWay(path: string): boolean {
    const step = steps.get(path);
    const atTheEnd = step?.status === "planned" ? step.after : found.get(path);
    return atTheEnd ? atTheEnd.kind !== "folder" : step !== undefined && step.status !== "planned";
  }
  for (const step of steps.values()) {
    if (needsFolders(step) && ancestorsOf(step.path).some(isInTheWay))
      giveUp(step, "conflict", "a folder above it has changed since");
  }
}

/** A folder that would be missing gets a step of its own, so that undoing the rollback takes it away again. */
function provideFolders(steps: Map<string, Step>, found: ReadonlyMap<string, Found>): void {
  for (const { path, after: restored, observed } of [...steps.values()].filter(needsFolders)) {
    const owner = restored && "owner" in restored ? restored.owner : undefined;
    const after = { kind: "folder", mode: USUAL_FOLDER_MODE, owner } as const;
    for (const folder of ancestorsOf(path)) {
      const step = steps.get(folder);
      if (!step && !found.get(folder))
        steps.set(folder, { path: folder, before: null, after, status: "planned", observed, actionIds: [] });
      if (step?.status !== "planned" || step.after !== null) continue;
      if (step.before?.kind === "folder") giveUp(step, "stays", NOT_EMPTY);
      else step.after = after;
    }
  }
}

/** HEAD, the branches and the index make sense only together. What a person has staged holds nothing else up. */
function keepRepositoryWhole(steps: readonly Step[]): void {
  const state = steps.filter((step) => isGitState(step) && !isStash(step));
  if (state.some(({ status, path }) => status === "conflict" && path !== ".git/index"))
    leaveAll(state, "the repository has moved on since");
}

/** A stash that the agent made may hold a person's work, so it goes only if all files come back. */
function keepStashes(steps: readonly Step[]): void {
  const stash = steps.filter(isStash);
  const sizeOf = (entry: Step["before"]): number => (entry?.kind === "index" ? entry.size : 0);
  const shrinks = stash.some(({ before, after }) => sizeOf(after) < sizeOf(before));
  if ((shrinks ? steps : stash).some(({ status, partly }) => partly === true || status !== "planned"))
    leaveAll(stash, "it may hold work that is nowhere else");
}

/**
 * What a rollback would do with each path, sorted by path. `found` says what is at each of them now, and at each
 * folder above. Leaving out a folder leaves out all in it.
 */
export function planSteps(
  changes: readonly Undoable[],
  found: ReadonlyMap<string, Found>,
  leaveOut: readonly string[] = [],
): Step[] {
  const histories = new Map<string, Undoable[]>();
  for (const change of changes)
    histories
      .set(change.path, histories.get(change.path) ?? [])
      .get(change.path)
      ?.push(change);
  const steps = [...histories.keys()]
    .sort()
    .flatMap((path) => stepFor(histories.get(path) ?? [], found.get(path) ?? null));

  const leftOut = new Set(leaveOut);
  for (const step of steps) {
    const isLeftOut = [step.path, ...ancestorsOf(step.path)].some((path) => leftOut.has(path));
    if (step.status === "planned" && isLeftOut) step.status = "left_out";
  }
  const byPath = new Map(steps.map((step) => [step.path, step]));
  keepOccupiedFolders(byPath, found);
  skipBlockedPaths(byPath, found);
  provideFolders(byPath, found);
  keepRepositoryWhole(steps);
  keepStashes(steps);
  return [...byPath.values()].sort((one, other) => (one.path < other.path ? -1 : 1));
}
