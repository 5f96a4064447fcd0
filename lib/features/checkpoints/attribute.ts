import { isGitState } from "../../platform/checkpoints/entry";
import { relationTo } from "../../platform/checkpoints/named-paths";
import type { SeenChange } from "./observe-changes";
import type { Reach } from "./reach";

/** Tells whether an action with this reach was predicted to make a change. */
export function predictedBy({ named, git, database }: Reach): (change: SeenChange) => boolean {
  const relationOf = relationTo(named);
  return (change) => {
    if (change.database !== undefined) return database === true;
    if (isGitState(change)) return git === true;
    const relation = relationOf(change.path);
    // The folders that a new file needs come with it.
    return relation === "on_the_way"
      ? change.before === null && change.after?.kind === "folder"
      : relation !== undefined;
  };
}

export interface Circumstances {
  reach: Reach;
  /** Of the actions that ran in the same workspace at the same time. */
  overlapping: readonly { reach: Reach; sameIntent: boolean }[];
  /** For a command in the sandbox: whether it had the means to change a path of the workspace. */
  couldChange?: ((path: string) => boolean) | undefined;
}

/**
 * Tells whether a change is the action's own. The sandbox works in the real folder, so what it had the means to
 * change is taken to be its doing, unless analysis saw the whole command and expected no such change.
 */
export function attributionOf({
  reach,
  overlapping,
  couldChange,
}: Circumstances): (change: SeenChange) => boolean {
  const isPredicted = predictedBy(reach);
  const others = overlapping.map((other) => predictedBy(other.reach));
  const isAnothersToo = (change: SeenChange): boolean => others.some((predicts) => predicts(change));
  const isShadowed = overlapping.some((other) => other.reach.wide && !(couldChange && other.sameIntent));

  return (change) => {
    if (isShadowed || isAnothersToo(change)) return false;
    if (!couldChange || change.database !== undefined) return isPredicted(change);
    return couldChange(change.path) && (reach.wide === true || isPredicted(change));
  };
}
