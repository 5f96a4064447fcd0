"use client";

import { useSyncExternalStore, type ReactNode } from "react";
import { useHydrated } from "./use-hydrated";
import { formatRelative } from "./words";

const FORMATS = {
  full: new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" }),
  clock: new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" }),
};

export function formatClock(time: number): string {
  return FORMATS.clock.format(time);
}

function everySecond(notify: () => void): () => void {
  const timer = setInterval(notify, 1000);
  return () => clearInterval(timer);
}

/** Rounded up, so that what has just happened never lies in the future. */
const thisSecond = (): number => Math.ceil(Date.now() / 1000) * 1000;

/** The server knows neither the reader's zone nor their clock, so it writes UTC and the browser replaces it. */
const inUtc = (iso: string): string => `${iso.slice(11, 16)} UTC`;

export function Time({ iso, format = "full" }: { iso: string; format?: keyof typeof FORMATS }): ReactNode {
  const hydrated = useHydrated();
  const time = Date.parse(iso);
  // A tampered log can hold anything here.
  if (Number.isNaN(time)) return iso;
  return (
    <time dateTime={iso} title={iso} className="whitespace-nowrap tabular-nums">
      {hydrated
        ? FORMATS[format].format(time)
        : `${format === "full" ? `${iso.slice(0, 10)} ` : ""}${inUtc(iso)}`}
    </time>
  );
}

export function RelativeTime({ iso }: { iso: string }): ReactNode {
  const time = Date.parse(iso);
  const text = useSyncExternalStore(
    everySecond,
    () => formatRelative(time, thisSecond()),
    () => undefined,
  );
  return (
    <time dateTime={iso} title={text && FORMATS.full.format(time)} className="whitespace-nowrap tabular-nums">
      {text ?? `at ${inUtc(iso)}`}
    </time>
  );
}
