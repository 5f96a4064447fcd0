import { hasUnknown, hasWildcard, isLiteral } from "../marks";
import { anchor, homeOf, isWithin, normalise } from "../paths";
import { nativePath } from "../windows-paths";
import type { Frame } from "./frame";
import { onlyFolder } from "./variables";

/** Moves the frame's shell to a folder. */
export function changeFolder(frame: Frame, given: string): void {
  const { scope, analysis } = frame;
  const path = nativePath(given, analysis.place);
  const from = scope.folders;
  const targets = from.map((folder) => {
    const target = hasUnknown(path.charAt(0)) ? path : anchor(path, folder);
    analysis.budget.countChars(target.length);
    return hasUnknown(target) ? target : normalise(target);
  });
  scope.previousFolders = from;
  scope.folders = [...new Set(targets)];
  const target = onlyFolder(scope.folders);
  if (surelyExists(frame, target, onlyFolder(from))) {
    if (path.startsWith("/")) scope.strandedIn = undefined;
  } else if (!scope.exitsOnError && !hasWildcard(target)) scope.strandedIn ??= from[0];
}

function surelyExists({ analysis }: Frame, folder: string, from: string): boolean {
  if (analysis.createdFolders.has(folder)) return true;
  const known = [from, analysis.place.workspace, homeOf(analysis.place), "/tmp", "/var/tmp"];
  return isLiteral(folder) && known.some((existing) => isWithin(existing, folder));
}
