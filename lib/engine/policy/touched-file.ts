import type { FileEffect } from "../effects/effect";
import type { JudgeInput } from "./judge-input";
import type { FoldedReach } from "./matching/guarded-paths";
import type { Anchors } from "./matching/path-set";
import { globReach, literalReach, type Reach } from "./matching/path-shape";
import type { Zone } from "./permissions/compile-permission";
import { zoneOf, type Territory } from "./territory";

/** A file effect, ready for matching. */
export interface TouchedFile {
  effect: FileEffect;
  /** What is really touched. Permissions are checked on this alone. */
  reach: Reach;
  /** The name that was used, when a link led from it to `reach`. */
  link: Reach | undefined;
  /** Both of them, for the rules that keep agents away from a path. */
  names: readonly FoldedReach[];
  zone: Zone;
}

function reachOf(path: string, { access, glob, recursive }: FileEffect, anchors: Anchors): Reach {
  if (glob) return globReach(path, recursive === true, [anchors.workspace, anchors.home]);
  const reach = literalReach(path, recursive === true);
  if (access === "delete") reach.removed = true;
  return reach;
}

export function touchedFile(effect: FileEffect, territory: Territory, input: JudgeInput): TouchedFile {
  const { path, linkedFrom } = effect;
  const anchors = territory.folded;
  const reach = reachOf(path, effect, territory);
  return {
    effect,
    reach,
    link: linkedFrom === undefined ? undefined : reachOf(linkedFrom, effect, territory),
    names: (linkedFrom === undefined ? [path] : [path, linkedFrom]).map((name) => ({
      reach: reachOf(name.toLowerCase(), effect, anchors),
      anchors,
    })),
    zone: zoneOf(reach, territory, input),
  };
}

/** Temp folders and a client's plan files are the agent's own notes: changing them changes nobody's work. */
export function isScratch({ zone }: TouchedFile): boolean {
  return zone === "temp" || zone === "plans";
}
