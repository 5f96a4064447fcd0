import type { BadgeLook } from "@/components/ui/badge";
import type { ExportView } from "@/lib/features/exports/export-view";

export const isUnfinished = ({ state }: ExportView): boolean => state === "queued" || state === "running";

export function lookOf({ state, progress, cause, summary }: ExportView): BadgeLook {
  switch (state) {
    case "queued":
      return { label: "Waiting" };
    case "running":
      return { label: `Exporting, ${Math.floor(progress * 100)}%`, tone: "accent" };
    case "ready":
      return summary?.finding ? { label: "Log is broken", tone: "bad" } : { label: "Ready", tone: "good" };
    case "failed":
      return { label: "Failed", tone: "bad" };
    case "dropped":
      return { label: cause === "delivered" ? "Delivered" : "No longer kept" };
  }
}

/** Whole days are named as days, both included, and anything else to the second. */
export function describePeriod({ from, to }: ExportView["period"], timeZone: string): string {
  const day = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone });
  const moment = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium", timeZone });
  const beginsDay = (time: number): boolean => day.format(time) !== day.format(time - 1);
  const [start, end] = [from, to].map((iso) => (iso === null ? undefined : Date.parse(iso)));
  const first = start !== undefined && (beginsDay(start) ? day : moment).format(start);
  const last = end !== undefined && (beginsDay(end) ? day.format(end - 1) : moment.format(end));
  if (!first) return last ? `Up to ${last}` : "The whole log";
  if (!last) return `From ${first}`;
  return first === last ? first : `${first} to ${last}`;
}
