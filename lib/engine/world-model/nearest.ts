import { distance } from "fastest-levenshtein";

const fold = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");

/** The name that `typed` is probably a slip for. */
export function nearest(typed: string, names: readonly string[]): string | undefined {
  const slips = typed.length < 5 ? 1 : 2;
  return names
    .map((name) => ({ name, away: distance(fold(typed.slice(0, 100)), fold(name)) }))
    .filter(({ away }) => away <= slips)
    .sort((a, b) => a.away - b.away)[0]?.name;
}

export function didYouMean(typed: string, names: readonly string[]): string {
  const meant = nearest(typed, names);
  return meant === undefined ? "" : ` Did you mean ${meant}?`;
}
