import type { FileAccess } from "../effect";
import type { EffectList } from "../effect-list";
import { isLiteral } from "../marks";
import { fileEffect, isDiskDevice, isStreamDevice } from "../paths";

/** A file that an action names by its absolute path, with no shell in between. */
export function touchNamedFile(
  effects: EffectList,
  access: FileAccess,
  path: string,
  recursive = false,
): void {
  if (!isLiteral(path)) return effects.unknown("unreadable", "use a path that holds a Unicode noncharacter");
  if (access !== "delete" && isStreamDevice(path)) return;
  const effect = fileEffect(access, path, recursive);
  effects.add(effect);
  if (access === "write" && isDiskDevice(effect.path)) effects.capability("disk.destroy", effect.path);
}
