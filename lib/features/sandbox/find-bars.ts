import { posix } from "node:path";
import { describeUnkept } from "../../engine/describe-unkept";
import { isWithin } from "../../engine/effects/paths";
import { isGitState, type Entry, type PathChange } from "../../platform/checkpoints/entry";
import type { Transaction } from "../../platform/writer/transaction";
import { findBreaches } from "../checkpoints/breaches";
import type { Site } from "../decisions/site";
import { readSituations, type Situation } from "../decisions/situation";
import type { Services } from "../services";
import { chooseChanges } from "./choose-changes";
import type { SandboxRun } from "./run-store";

/** Why a change may not be applied, by its index. */
export type Bars = Map<number, string>;

const SET_ID_BITS = 0o6000;
const setsId = (entry: Entry | null): boolean => entry?.kind === "file" && (entry.mode & SET_ID_BITS) !== 0;

function inherentBar({ remit }: Services, site: Site, change: PathChange): string | undefined {
  const { path, before, after } = change;
  if (isGitState(change) || /(^|\/)\.git(\/|$)/i.test(path))
    return "It is git's own state, and the commits that it names went with the copy.";
  if (isWithin(`${site.workspace}/${path}`, remit.dataDir)) return "It is in Remit's own data folder.";
  if (remit.policyPaths?.some((guarded) => isWithin(`${site.workspace}/${path}`, guarded)))
    return "Remit keeps its world model there.";
  if (setsId(after)) return "It would run with the rights of its owner or group.";
  const unkept = [after, before].find((entry) => entry?.kind === "unkept");
  return unkept && `There is no copy, because ${describeUnkept(unkept.cause)}.`;
}

const isOfFolder = ({ before, after }: PathChange): boolean =>
  [before, after].every((entry) => entry === null || entry.kind === "folder");

/** The engine judges files, so a folder is put to it as one. */
function asFile<Change extends PathChange>(change: Change): Change {
  const file = { kind: "file", mode: 0, size: 0, hash: "" } as const;
  return { ...change, before: change.before && file, after: change.after && file };
}

/** The real changes are judged, under the intent as it is now. */
export async function findBars(
  services: Services,
  situation: Situation,
  run: Pick<SandboxRun, "site" | "changes">,
): Promise<Bars> {
  const changes = run.changes().map((change, index) => ({ ...change, index }));
  const bars: Bars = new Map();
  const isBarred = (index: number): boolean => bars.has(index);
  const bar = (index: number, why: string | undefined): unknown =>
    why && !isBarred(index) && bars.set(index, why);
  async function judge(some: typeof changes): Promise<void> {
    for (const { change, message } of await findBreaches(situation, run.site, some, services.now()))
      bar(change.index, message);
  }
  for (const change of changes) bar(change.index, inherentBar(services, run.site, change));
  await judge(changes.filter(({ index }) => !isBarred(index)));

  // A folder that a permitted file needs is permitted with it. Any other stands by itself.
  const files = changes.flatMap((change) => (isOfFolder(change) ? [] : change.index));
  const needed = new Set(chooseChanges(changes, files, isBarred));
  await judge(changes.filter((change) => isOfFolder(change) && !needed.has(change.index)).map(asFile));

  // Deepest first, as a folder comes before what it holds.
  const holdsAllowed = new Map<string, boolean>();
  for (const { path, before, index } of changes.toReversed()) {
    if (before === null && holdsAllowed.get(path) === false) bar(index, "Nothing in it may be applied.");
    const folder = posix.dirname(path);
    holdsAllowed.set(folder, holdsAllowed.get(folder) === true || !isBarred(index));
  }

  const possible = new Set(chooseChanges(changes, changes.keys(), isBarred));
  for (const { index } of changes)
    if (!possible.has(index)) bar(index, "It depends on a change that may not be applied.");
  return bars;
}

export async function situationOf(
  services: Services,
  tx: Pick<Transaction, "db">,
  intentId: string,
): Promise<Situation> {
  return (await readSituations(services, tx, [intentId]))(intentId);
}

/** For use outside a commit. */
export async function findBarsNow(services: Services, run: SandboxRun): Promise<Bars> {
  if (run.changes().length === 0) return new Map();
  const situation = await situationOf(services, services, run.intentId);
  return findBars(services, situation, run);
}
