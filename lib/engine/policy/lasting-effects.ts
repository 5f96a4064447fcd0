import type { CapabilityName } from "../effects/capabilities";
import type { CapabilityEffect, Effect } from "../effects/effect";
import { isWithin } from "../effects/paths";
import { onlyReads } from "./capability-traits";

/** What a rollback has to work with, for one action. */
export interface Means {
  workspace: string;
  /** Its checkpoint saw something change. */
  sawChange: boolean;
  /** It succeeded, and yet no branch was seen to move, as where the repository is not covered. */
  missedGit: boolean;
  /** A registered database was dumped, or a SQLite one was seen to change. */
  hasDatabase: boolean;
  hasCompensation: boolean;
  isScratch: (path: string) => boolean;
}

const WITHIN_WORKSPACE = new Set<string>([
  "git.local",
  "git.skip_hooks",
  "package.install",
] satisfies CapabilityName[]);

function lasts({ name, mapped }: CapabilityEffect, { sawChange, missedGit, hasDatabase }: Means): boolean {
  if (mapped) return false;
  if (name === "git.commit") return missedGit;
  if (onlyReads(name) || WITHIN_WORKSPACE.has(name) || name === "remit.control") return false;
  if (name === "git.discard" || name === "git.rewrite") return !sawChange;
  return !(name.startsWith("database.") && hasDatabase);
}

/** Those of an action's effects that no rollback takes back. */
export function lastingEffects(effects: readonly Effect[], means: Means): Effect[] {
  return effects.filter((effect) => {
    switch (effect.kind) {
      case "file":
        return (
          effect.access !== "read" && !isWithin(effect.path, means.workspace) && !means.isScratch(effect.path)
        );
      case "network":
        return effect.access === "write" && !means.hasCompensation;
      case "capability":
        return lasts(effect, means);
      case "unknown":
        return false;
    }
  });
}
