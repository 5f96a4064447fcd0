export { counted, formatCount, inPercent } from "@/lib/engine/counted";

const UNITS = [
  { name: "d", ms: 86_400_000 },
  { name: "h", ms: 3_600_000 },
  { name: "min", ms: 60_000 },
  { name: "s", ms: 1000 },
] as const;

/** In its largest whole unit, rounded down, so that nothing seems to have more time left than it has. */
export function formatDuration(ms: number): string {
  const unit = UNITS.find((each) => ms >= each.ms * (each.name === "s" ? 1 : 2));
  return unit ? `${Math.floor(ms / unit.ms)} ${unit.name}` : `${Math.max(0, Math.round(ms))} ms`;
}

export function formatRelative(time: number, now: number): string {
  if (time - now >= 1000) return `in ${formatDuration(time - now)}`;
  return now - time < 120_000 ? "just now" : `${formatDuration(now - time)} ago`;
}
