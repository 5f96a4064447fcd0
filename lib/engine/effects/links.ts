import type { Effect, FileEffect } from "./effect";

const isFile = (effect: Effect): effect is FileEffect => effect.kind === "file";

/** One query for each file effect, in order. Deleting a link removes the link, not its target. */
export function linkQueries(effects: readonly Effect[]): { path: string; followLast: boolean }[] {
  return effects.filter(isFile).map((effect) => ({
    path: effect.spelled ?? effect.path,
    followLast: effect.access !== "delete",
  }));
}

/** The effects as they would really land, given the answers to `linkQueries`. */
export function followLinks(effects: readonly Effect[], realPaths: readonly string[]): Effect[] {
  let answered = 0;
  return effects.map((effect) => {
    if (!isFile(effect)) return effect;
    const realPath = realPaths[answered++];
    if (realPath === undefined) throw new Error(`No real path was found for ${effect.path}`);
    return realPath === effect.path ? effect : { ...effect, path: realPath, linkedFrom: effect.path };
  });
}
