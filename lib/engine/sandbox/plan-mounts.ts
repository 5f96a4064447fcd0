import { posix } from "node:path";
import { isWithin } from "../effects/paths";
import { accessTo, isTooWide, type Access } from "./path-access";
import { opensAccess, type Found } from "./searches";
import { SANDBOX_PLAN_LIMITS, type Terms } from "./terms";

export interface PlannedMount {
  path: string;
  access: Access;
  /** The folders around it must not be renamed, or the next command would find it unguarded. */
  pinned: boolean;
}

export interface MountPlan {
  /** Each after those around it. What no mount covers is not there. */
  mounts: PlannedMount[];
  /** Named paths outside every mount, which the command changes in private and which are then put in place. */
  carried: string[];
  /** Read-only folders that were made writable for a named path. Their entries are to be searched and planned too. */
  loosened: string[];
  /** Protected paths that stay writable, because they are past the limit on mounts. */
  unprotected: number;
}

const RANK: Record<Access, number> = { hidden: 0, read: 1, write: 2 };

interface Wish {
  /** The most that any search opens, and the least that any leaves. */
  opened?: Access;
  left?: Access;
  pinned: boolean;
  /** The command names it, and may create, replace or remove it, which takes its folder and not just itself. */
  isReplaced: boolean;
  /** It can be mounted. */
  exists: boolean;
}

export type Rated = Found & { access: Access };

/** Nothing, for a path that must get no mount of its own. */
export function rate(terms: Terms, found: Found): Rated[] {
  const { search, linkedFrom } = found;
  // An agent can make a link, and so must not be able to aim a grant with one.
  const isAimed = linkedFrom !== undefined && (opensAccess(search) || search.role === "neighbour");
  return isAimed || isTooWide(terms, found) ? [] : [{ ...found, access: accessTo(terms, found) }];
}

function wishesOf(rated: readonly Rated[]): Map<string, Wish> {
  const wishes = new Map<string, Wish>();
  for (const { path, search, kind, access } of rated) {
    if (search.role === "neighbour" && wishes.get(path)?.opened === "write") continue;
    const opens = opensAccess(search);
    const exists = kind !== "missing" && kind !== "link";
    const wish = wishes.get(path) ?? { pinned: false, isReplaced: false, exists };
    wishes.set(path, wish);
    if (opens && RANK[access] >= RANK[wish.opened ?? "hidden"]) wish.opened = access;
    if (!opens && RANK[access] <= RANK[wish.left ?? "write"]) wish.left = access;
    wish.pinned ||= search.role === "guarded" || access === "hidden";
    const change = access === "write" ? search.effect?.access : undefined;
    wish.isReplaced ||= change === "delete" || (change === "write" && kind !== "folder");
  }
  return wishes;
}

/** The nearest of `paths` that is `path` or lies above it. */
function nearest(paths: { has(path: string): boolean }, path: string): string | undefined {
  for (let at = path; at !== "/"; at = posix.dirname(at)) if (paths.has(at)) return at;
  return undefined;
}

function layOut(wishes: Map<string, Wish>, workspace: string): Pick<MountPlan, "mounts" | "carried"> {
  const mounts = new Map<string, PlannedMount>();
  const carried = new Set<string>();
  const outermostFirst = [...wishes].sort(([a], [b]) => a.length - b.length);
  for (const [path, { opened, left = "write", pinned, isReplaced, exists }] of outermostFirst) {
    if (nearest(carried, path) !== undefined) continue;
    const around = mounts.get(nearest(mounts, path) ?? "")?.access;
    const offered = opened ?? around ?? "hidden";
    const access = RANK[offered] < RANK[left] ? offered : left;
    if (around === undefined && access === "write" && isReplaced && !isWithin(workspace, path))
      carried.add(path);
    else if (exists && access !== (around ?? "hidden")) mounts.set(path, { path, access, pinned });
  }
  return { mounts: [...mounts.values()], carried: [...carried] };
}

export function accessIn({
  mounts,
}: {
  mounts: readonly Pick<PlannedMount, "path" | "access">[];
}): (path: string) => Access | undefined {
  const byPath = new Map(mounts.map(({ path, access }) => [path, access]));
  return (path) => byPath.get(nearest(byPath, path) ?? "");
}

/** What hides or opens is never left out. Past the limit, the check of what really changed covers the rest. */
function withinLimit(mounts: PlannedMount[]): Pick<MountPlan, "mounts" | "unprotected"> {
  const excess = mounts.length - SANDBOX_PLAN_LIMITS.mounts;
  if (excess <= 0) return { mounts, unprotected: 0 };
  const around = accessIn({ mounts });
  const spare = mounts.filter(
    ({ path, access, pinned }) => access === "read" && !pinned && around(posix.dirname(path)) === "write",
  );
  if (spare.length < excess) {
    throw new Error(
      `The sandbox would need more than ${SANDBOX_PLAN_LIMITS.mounts} mounts. Name folders instead of many files.`,
    );
  }
  const dropped = new Set(spare.slice(-excess));
  return { mounts: mounts.filter((mount) => !dropped.has(mount)), unprotected: excess };
}

/** `folderOf` gives the nearest folder that exists above a named path. */
export function planMounts(
  terms: Terms,
  rated: readonly Rated[],
  folderOf: ReadonlyMap<string, string>,
): MountPlan {
  const { workspace } = terms.input.intent;
  const wishes = wishesOf(rated);
  const strict = accessIn(layOut(wishes, workspace));
  const loosened = new Set<string>();
  for (const [path, { isReplaced }] of [...wishes]) {
    const folder = isReplaced ? folderOf.get(path) : undefined;
    if (folder === undefined || strict(folder) !== "read") continue;
    loosened.add(folder);
    wishes.set(folder, { opened: "write", pinned: false, isReplaced: false, exists: true });
  }
  const { mounts, carried } = layOut(wishes, workspace);
  return { ...withinLimit(mounts), carried, loosened: [...loosened] };
}

/** Whether a command in a sandbox of this plan had the means to change a path of the host. */
export function changeableUnder(plan: MountPlan, terms: Terms): (path: string) => boolean {
  const access = accessIn(plan);
  return (path) =>
    !terms.onCopy &&
    !terms.concealed.some((folder) => isWithin(path, folder)) &&
    (access(path) === "write" || plan.carried.some((carried) => isWithin(path, carried)));
}
