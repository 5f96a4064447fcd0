import type { Effect } from "../effects/effect";
import { onlyReads } from "./capability-traits";

/** Whether the action uses git, and nothing else that could change a file which it does not name. */
export function isPlainGit(effects: readonly Effect[]): boolean {
  const others = effects.filter(
    (effect) => effect.kind === "unknown" || (effect.kind === "capability" && !onlyReads(effect.name)),
  );
  return (
    others.length > 0 &&
    others.every((effect) => effect.kind === "capability" && effect.name.startsWith("git."))
  );
}
