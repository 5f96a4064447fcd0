import { OUTLIERS } from "./thresholds";

/** Makes the median absolute deviation of normal data equal to its standard deviation. */
const MAD_TO_SPREAD = 1.4826;

/** Where a baseline lies, in logarithms. */
export interface Band {
  centre: number;
  spread: number;
}

function medianOf(values: Float64Array): number {
  const sorted = values.sort();
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

/** `logs` are those of the latest values. Nothing while there are too few. */
export function bandOf(logs: readonly number[]): Band | undefined {
  if (logs.length < OUTLIERS.silentBelow) return undefined;
  const values = Float64Array.from(logs);
  const centre = medianOf(values);
  const deviation = medianOf(values.map((value) => Math.abs(value - centre)));
  return { centre, spread: Math.max(MAD_TO_SPREAD * deviation, OUTLIERS.leastSpread) };
}

export const scoreOf = (value: number, { centre, spread }: Band): number =>
  (Math.log(value) - centre) / spread;

/** The value that has this score. */
export const valueAt = (score: number, { centre, spread }: Band): number => Math.exp(centre + score * spread);

export function feed(logs: number[], value: number): void {
  if (logs.push(Math.log(value)) > OUTLIERS.baselineValues) logs.shift();
}
