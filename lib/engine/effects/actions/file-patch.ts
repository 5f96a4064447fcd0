import type { ActionOf } from "../../action";
import type { Place } from "../effect";
import type { EffectList } from "../effect-list";
import { hasUnknownHeader, patchedFiles } from "../patch";
import { normalise, placedPath } from "../paths";
import { noteLoss } from "../untracked-files";
import { touchNamedFile } from "./named-file";

export function analysePatch(
  { patch, cwd = "." }: ActionOf<"file_patch">["parameters"],
  place: Place,
  effects: EffectList,
): void {
  const files = patchedFiles(patch);
  if (files.length === 0) return effects.unknown("unreadable", "apply a patch that names no file");
  if (hasUnknownHeader(patch)) effects.unknown("unreadable", "apply a patch with a header that is not known");
  const folder = { ...place, workspace: placedPath(cwd, place) };
  for (const { access, path } of files) {
    const absolute = placedPath(path, folder);
    if (access === "delete") noteLoss(effects, normalise(absolute), place);
    touchNamedFile(effects, access, absolute);
  }
}
