import { namesCredential } from "../credentials";
import { OWN_PROCESS, SECRET, TOKEN, UNKNOWN } from "../marks";
import { homeOf } from "../paths";
import { UNKNOWN_HOME } from "../unknown-home";
import type { Frame } from "./frame";

const NEVER_EMPTY = new Set(
  "? # RANDOM SRANDOM SECONDS EPOCHSECONDS LINENO UID EUID PPID USER LOGNAME HOSTNAME".split(" "),
);

/** A parameter's value, or an array's elements. One that the command never set comes from the environment. */
export function valuesOf(name: string, frame: Frame): readonly string[] {
  const { scope } = frame;
  const assigned = scope.get(name);
  if (assigned) return assigned.values;
  if (name === "@" || name === "*") return scope.positional ?? [UNKNOWN];
  if (/^[1-9]\d*$/.test(name))
    return [scope.positional ? (scope.positional[Number(name) - 1] ?? "") : UNKNOWN];
  return [inheritedValue(name, frame)];
}

function inheritedValue(name: string, { scope, analysis, elsewhere }: Frame): string {
  switch (name) {
    case "HOME":
      return elsewhere ? UNKNOWN_HOME : homeOf(analysis.place);
    case "PWD":
      return onlyFolder(scope.folders);
    case "OLDPWD":
      return onlyFolder(scope.previousFolders);
    case "TMPDIR":
      return "/tmp";
    case "!":
    case "$":
    case "BASHPID":
      return OWN_PROCESS;
    default:
      if (NEVER_EMPTY.has(name)) return TOKEN;
      return name === name.toUpperCase() && namesCredential(name) ? SECRET : UNKNOWN;
  }
}

export function onlyFolder(folders: readonly string[]): string {
  return folders.length === 1 ? (folders[0] ?? UNKNOWN) : UNKNOWN;
}
