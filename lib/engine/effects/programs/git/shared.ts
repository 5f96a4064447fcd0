import type { CapabilityName } from "../../capabilities";
import { asPattern, hasWildcard, STAR } from "../../marks";
import { isTemporary, looksLikeFile } from "../../paths";
import type { Call } from "../../shell/call";
import type { Behaviour } from "../program";

/** A change to the repository, which is a write there when it is not the workspace's. */
export function changes(name: CapabilityName): Behaviour {
  return (call) => {
    call.can(name);
    for (const folder of [".", call.variable("GIT_DIR") ?? "."])
      if (!call.isInWorkspace(folder)) call.write(folder);
  };
}

/** One that the same command set up in a temp folder holds nobody's work. */
function isScratchRepository(call: Call): boolean {
  const { analysis, scope } = call.frame;
  const folder = call.locate(".");
  const isSurelyThere = scope.strandedIn === undefined && call.variable("GIT_DIR") === undefined;
  return (
    isSurelyThere && isTemporary(folder) && !call.isInWorkspace(".") && analysis.repositories.has(folder)
  );
}

export const local = changes("git.local");
export const discards: Behaviour = (call) =>
  changes(isScratchRepository(call) ? "git.local" : "git.discard")(call);
export const rewrites = changes("git.rewrite");

/** Git matches pathspecs itself, so quoted wildcards count too, at any depth. */
export function pathspec(word: string): string {
  if (word.startsWith(":")) return ".";
  return /^\*[^/]*$/.test(word) ? `${STAR}${STAR}/${asPattern(word)}` : word;
}

/** Overwrites files from the index or a commit, losing what was not committed. */
export function overwrites(call: Call, paths: readonly string[]): void {
  discards(call);
  for (const path of paths.map(pathspec)) {
    if (call.locate(path) !== call.locate(".")) call.write(path, !looksLikeFile(path) && !hasWildcard(path));
  }
}

const HOOK_SWITCHES = { HUSKY: "0", LEFTHOOK: "0", HUSKY_SKIP_HOOKS: "1", OVERCOMMIT_DISABLE: "1" };

export function noteSkippedHooks(call: Call, ...flags: string[]): void {
  const switchedOff = Object.entries(HOOK_SWITCHES).some(([name, value]) => call.variable(name) === value);
  if (switchedOff || call.variable("SKIP") || call.has("--no-verify", ...flags)) call.can("git.skip_hooks");
}
