import { counted, formatCount } from "@/components/ui/words";

export const lastDays = (days: number): string => `the last ${days === 1 ? "24 hours" : `${days} days`}`;

export const atLeast = (count: number, noun: string, isLowerBound: boolean): string =>
  `${isLowerBound ? "at least " : ""}${counted(count, noun)}`;

export const times = (count: number): string =>
  ["never", "once", "twice"][count] ?? `${formatCount(count)} times`;

/** To one decimal. What did happen never reads as zero. */
export function formatRate(rate: number): string {
  return rate > 0 && rate < 0.05 ? "Under 0.1" : formatCount(Math.round(rate * 10) / 10);
}
