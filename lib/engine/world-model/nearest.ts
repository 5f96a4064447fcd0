import { distance } from "fastest-levenshtein";

const fold = (name: string): string => name.slice(0, 100).toLowerCase().replace(/[-_ ]/g, "");
const letters = (name: string): string => [...name].sort().join("");

/** Swapped letters count as one slip. */
const slipsBetween = (a: string, b: string): number =>
  distance(a, b) === 2 && letters(a) === letters(b) ? 1 : distance(a, b);

/** The name that `typed` is probably a slip for. */
export function nearest(typed: string, names: readonly string[]): string | undefined {
  return names
    .map((name) => ({ name, slips: slipsBetween(fold(typed), fold(name)) }))
    .filter(({ slips }) => slips <= (typed.length < 6 ? 1 : 2))
    .sort((a, b) => a.slips - b.slips)[0]?.name;
}

export function didYouMean(typed: string, names: readonly string[]): string {
  const meant = nearest(typed, names);
  return meant === undefined ? "" : ` Did you mean ${meant}?`;
}
