import { ancestorsOf } from "../../engine/ancestors-of";
import { describeUnkept } from "../../engine/describe-unkept";
import type { Found } from "../../platform/checkpoints/checkpoints";
import { isGitState, isSameEntry, type Entry } from "../../platform/checkpoints/entry";
import { SIDECAR_SUFFIXES } from "../../platform/checkpoints/sqlite-image";
import type { RecordedChange } from "../checkpoints/stored-checkpoint";
import type { Step } from "./stored-rollback";

export const CHANGED_SINCE = "it has changed since";
export const NOT_EMPTY = "it holds something that stays";

/** A change that is to be undone, and the time within which it was made. */
export interface Undoable extends RecordedChange, Pick<Step, "actionIds" | "first" | "last" | "unreported"> {
  startsAt: number;
  endsAt: number;
}

function join(earlier: Undoable, later: Undoable, attributed: boolean): Undoable {
  const ending = later.endsAt >= earlier.endsAt ? later : earlier;
  return {
    ...earlier,
    after: ending.after,
    last: ending.last,
    endsAt: ending.endsAt,
    attributed,
    unreported: earlier.unreported ?? later.unreported,
    actionIds: [...earlier.actionIds, ...later.actionIds],
  };
}

/** Actions that ran at once each saw the others' changes, so together they made one. Oldest first. */
function mergeOverlapping(history: readonly Undoable[]): Undoable[] {
  const merged: Undoable[] = [];
  for (const change of history.toSorted((one, other) => one.startsAt - other.startsAt)) {
    const earlier = merged.at(-1);
    if (!earlier || change.startsAt >= earlier.endsAt) merged.push(change);
    else merged[merged.length - 1] = join(earlier, change, earlier.attributed || change.attributed);
  }
  return merged;
}

/** Goes back through one path's changes for as long as each found what the one before had left. */
function stepFor(history: readonly Undoable[], found: Found): Step | [] {
  const changes = mergeOverlapping(history);
  let undone = changes.pop() as Undoable;
  for (let earlier = changes.at(-1); earlier; earlier = changes.at(-1)) {
    if (!isSameEntry(earlier.after, undone.before) || earlier.before?.kind === "unkept") break;
    undone = join(earlier, undone, earlier.attributed && undone.attributed);
    changes.pop();
  }
  const { path, database, unreported, actionIds, first, last, before: target, after: left } = undone;
  const about = { path, database, unreported, actionIds, first, last, observed: !undone.attributed };
  const step = { ...about, before: left, after: target, partly: changes.length > 0 || undefined };
  const unkept = [target, left].find((entry) => entry?.kind === "unkept");
  if (unkept)
    return found === null && target === null
      ? []
      : { ...step, status: "stays", cause: `no copy was kept (${describeUnkept(unkept.cause)})` };
  if (!isSameEntry(found, left)) return { ...step, status: "conflict", cause: CHANGED_SINCE };
  return isSameEntry(left, target) ? [] : { ...step, status: "planned" };
}

function giveUp(step: Step, status: Step["status"], cause: string): void {
  Object.assign(step, { status, cause });
}

/** A folder goes only once all in it has gone. Deepest first, so that its own folders are settled. */
function keepOccupiedFolders(planned: ReadonlyMap<string, Step>, found: ReadonlyMap<string, Found>): void {
  const goes = (path: string): boolean =>
    planned.get(path)?.status === "planned" && planned.get(path)?.after === null;
  const goesWithDatabase = (path: string): boolean =>
    SIDECAR_SUFFIXES.some((suffix) => path.endsWith(suffix) && goes(path.slice(0, -suffix.length)));
  for (const step of [...planned.values()].reverse()) {
    if (step.before?.kind !== "folder" || step.after?.kind === "folder") continue;
    const paths = (found.get(step.path)?.names ?? []).map((name) => `${step.path}/${name}`);
    if (!paths.every((path) => goes(path) || goesWithDatabase(path)))
      giveUp(step, step.after ? "conflict" : "stays", NOT_EMPTY);
  }
}

/** A missing folder is made again, but nothing is ever restored through a link or over a file. */
function skipBlockedPaths(planned: ReadonlyMap<string, Step>, found: ReadonlyMap<string, Found>): void {
  const atTheEnd = (path: string): Entry | null | undefined =>
    planned.get(path)?.status === "planned" ? planned.get(path)?.after : found.get(path);
  for (const step of planned.values()) {
    if (step.status !== "planned" || step.after === null || isGitState(step)) continue;
    if (ancestorsOf(step.path).some((path) => (atTheEnd(path)?.kind ?? "folder") !== "folder"))
      giveUp(step, "conflict", "a link or a file has taken the place of its folder");
  }
}

/** HEAD, the branches and the index make sense only together. What a person has staged holds nothing else up. */
function keepRepositoryWhole(steps: readonly Step[]): void {
  const state = steps.filter(isGitState);
  if (!state.some(({ status, path }) => status === "conflict" && path !== ".git/index")) return;
  for (const step of state)
    if (step.status === "planned") giveUp(step, "conflict", "the repository has moved on since");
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
  const planned = new Map(
    steps.filter(({ status }) => status === "planned").map((step) => [step.path, step]),
  );
  keepOccupiedFolders(planned, found);
  skipBlockedPaths(planned, found);
  keepRepositoryWhole(steps);
  return steps;
}
