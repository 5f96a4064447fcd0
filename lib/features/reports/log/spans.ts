import { HOUR_MS } from "../../../engine/days";
import type { Log } from "./log";

export interface Moment {
  seq: number;
  time: string;
}

/** A time for which something held. Without an end, it still did when the period ended. */
export interface Span {
  start: Moment;
  end?: Moment | undefined;
}

export const hoursBetween = (from: string, until: string): number =>
  (Date.parse(until) - Date.parse(from)) / HOUR_MS;

/** Opens or ends the last span, as `holds` says. */
export function track(spans: Span[], holds: boolean, { seq, time }: Moment): void {
  const last = spans.at(-1);
  const isOpen = last !== undefined && last.end === undefined;
  if (holds && !isOpen) spans.push({ start: { seq, time } });
  if (!holds && isOpen) last.end = { seq, time };
}

export function reachesPeriod(log: Log, { end }: Span): boolean {
  return end ? log.isInPeriod(end) : log.hasBegun;
}

/** To two decimals. */
export function hoursInPeriod(log: Log, spans: Span[]): number {
  const hours = spans.map(({ start, end }) =>
    Math.max(hoursBetween(start.time > log.from ? start.time : log.from, end?.time ?? log.until), 0),
  );
  return Math.round(hours.reduce((sum, each) => sum + each, 0) * 100) / 100;
}
