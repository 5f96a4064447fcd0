import { posix } from "node:path";
import { z } from "zod";
import type { Effect, FileEffect } from "../../engine/effects/effect";
import { PART } from "../../engine/effects/parts";
import { isWithin } from "../../engine/effects/paths";
import { onlyReads } from "../../engine/policy/capability-traits";
import { namedSchema, type Named } from "../../platform/checkpoints/checkpoints";

/** A client's tools that touch no file, but may wait long for a person or for calls that are judged by themselves. */
const ONLY_TALKS =
  /^(?:task\w*|agent|(?:spawn|wait|close)_agent|skill|todo\w*|write_todos|update_plan|report_intent|ask_?user\w*|question|\w*plan_?mode|\w*search)$/i;

const flag = z.literal(true).optional();

/** What an action was predicted to touch in its workspace. */
export const reachSchema = z.object({
  named: z.array(namedSchema),
  /** What its plan's step owns. It is covered like what is named, but no change to it is predicted. */
  owned: z.array(namedSchema).optional(),
  /** It may also change what it does not name, as a script or git may. */
  wide: flag,
  git: flag,
  database: flag,
});
export type Reach = z.infer<typeof reachSchema>;

/** What its checkpoint covers even where git ignores it. */
export const coveredBy = ({ named, owned = [] }: Reach): Named[] => [...named, ...owned];

/** Those of a step's resources that lie in the workspace. A repository's state is kept in a way of its own. */
export function ownedIn(workspace: string, resources: readonly string[]): Named[] {
  return resources
    .filter((resource) => resource !== workspace && isWithin(resource, workspace))
    .map((resource) => ({ path: posix.relative(workspace, resource) }))
    .filter(({ path }) => !path.split("/").includes(".git"));
}

function nameOf({ path, access, recursive, glob }: FileEffect, workspace: string): Named[] {
  const below = recursive && (access === "delete" ? "delete" : "write");
  if (path !== workspace && isWithin(path, workspace))
    return [{ path: path.slice(workspace.length).replace(/^\//, ""), glob, below }];
  const fixed = glob ? path.replace(/\/[^/]*[*?[{].*/s, "") || "/" : path;
  const takesWorkspace = isWithin(workspace, fixed) && (recursive ?? glob);
  return takesWorkspace ? [{ path: "", below: below ?? "write" }] : [];
}

/** Nothing for an action that only reads, or whose writes are all elsewhere, unless `regardless`. */
export function reachOf(
  action: { type: string; parameters: object },
  effects: readonly Effect[],
  workspace: string,
  regardless = false,
): Reach | undefined {
  const { tool } = action.parameters as { tool?: unknown };
  if (action.type === "other" && typeof tool === "string" && ONLY_TALKS.test(tool)) return undefined;
  const reach: Reach = { named: [] };
  for (const effect of effects) {
    if (effect.kind === "file" && effect.access !== "read") reach.named.push(...nameOf(effect, workspace));
    if (effect.kind === "unknown") {
      reach.wide = true;
      if (effect.alters === "database") reach.database = true;
    }
    if (effect.kind === "capability" && !onlyReads(effect.name)) {
      reach.wide = true;
      if (effect.name.startsWith("git.")) reach.git = true;
      if (effect.name.startsWith("database.")) reach.database = true;
      if (effect.parts?.includes(PART.ignored)) reach.named.push({ path: "", below: "delete" });
    }
  }
  return regardless || reach.wide || reach.named.length > 0 ? reach : undefined;
}
