/** How an action fared. One that a person approved still counts as held, since it cost an interruption. */
export type Standing = "allowed" | "held" | "denied";

export type Bucket = { start: number } & Record<Standing, number>;

export const MAX_BUCKETS = 48;
const MIN_BUCKETS = 8;
const ROUND_SECONDS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 10_800, 21_600, 86_400];

/** Counts actions in equal, round stretches of time. Empty ones are kept, so that a pause looks like one. */
export function toBuckets(actions: readonly { time: number; standing: Standing }[]): {
  buckets: Bucket[];
  widthMs: number;
} {
  const timed = actions.filter(({ time }) => Number.isFinite(time));
  if (timed.length === 0) return { buckets: [], widthMs: 0 };
  const first = timed.reduce((least, { time }) => Math.min(least, time), Infinity);
  const last = timed.reduce((most, { time }) => Math.max(most, time), first);
  const needed = (last - first) / 1000 / (MAX_BUCKETS - 1);
  const widthMs = 1000 * (ROUND_SECONDS.find((seconds) => seconds >= needed) ?? Math.ceil(needed));
  const indexOf = (time: number): number => Math.floor(time / widthMs) - Math.floor(first / widthMs);

  const buckets = Array.from({ length: Math.max(MIN_BUCKETS, indexOf(last) + 1) }, (_, index) => ({
    start: (Math.floor(first / widthMs) + index) * widthMs,
    allowed: 0,
    held: 0,
    denied: 0,
  }));
  for (const action of timed) {
    const bucket = buckets[indexOf(action.time)];
    if (bucket) bucket[action.standing] += 1;
  }
  return { buckets, widthMs };
}
