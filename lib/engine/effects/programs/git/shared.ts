import type { CapabilityName } from "../../capabilities";
import { asPattern, hasWildcard, isLiteral, STAR } from "../../marks";
import { PART } from "../../parts";
import { isTemporary, looksLikeFile } from "../../paths";
import type { Call } from "../../shell/call";
import type { Behaviour } from "../program";

/** A change to the repository, which is a write there when it is not the workspace's. */
export function changes(name: CapabilityName, parts: readonly string[] = []): Behaviour {
  return (call) => {
    call.can(name, undefined, [], parts);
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
export const discards = discardsOnly([]);
export const rewrites = changes("git.rewrite");

/** With no parts, any work may be lost. */
export function discardsOnly(parts: readonly string[]): Behaviour {
  return (call) => (isScratchRepository(call) ? local : changes("git.discard", parts))(call);
}

/** The parts for these pathspecs, or none unless each names one place below the workspace. */
export function fileParts(call: Call, paths: readonly string[]): string[] {
  const prefix = `${call.frame.analysis.place.workspace}/`;
  const located = paths.map((path) => call.locate(pathspec(path)));
  const areNamed = located.every((path) => path.startsWith(prefix) && isLiteral(path) && !path.includes("*"));
  return areNamed ? located.map((path) => PART.file(path.slice(prefix.length))) : [];
}

/** Git matches pathspecs itself, so quoted wildcards count too, at any depth. */
export function pathspec(word: string): string {
  if (word.startsWith(":")) return ".";
  return /^\*[^/]*$/.test(word) ? `${STAR}${STAR}/${asPattern(word)}` : word;
}

/** Overwrites files from the index or a commit, losing what was not committed. */
export function overwrites(call: Call, paths: readonly string[]): void {
  discardsOnly(fileParts(call, paths))(call);
  for (const path of paths.map(pathspec)) {
    if (call.locate(path) !== call.locate(".")) call.write(path, !looksLikeFile(path) && !hasWildcard(path));
  }
}

const HOOK_SWITCHES = { HUSKY: "0", LEFTHOOK: "0", HUSKY_SKIP_HOOKS: "1", OVERCOMMIT_DISABLE: "1" };

export function noteSkippedHooks(call: Call, ...flags: string[]): void {
  const switchedOff = Object.entries(HOOK_SWITCHES).some(([name, value]) => call.variable(name) === value);
  if (switchedOff || call.variable("SKIP") || call.has("--no-verify", ...flags)) call.can("git.skip_hooks");
}
