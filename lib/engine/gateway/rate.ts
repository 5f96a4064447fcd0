import { z } from "zod";
import { MINUTE_MS } from "../days";
import { formatMeasure } from "./measures";
import type { Objection } from "./objection";
import type { Rate } from "./policy";

/** Two buckets that hold a minute's worth each, and drain evenly. */
export const paceSchema = z.object({ at: z.number(), requests: z.number(), tokens: z.number() });
export type Pace = z.infer<typeof paceSchema>;

export const emptyPace = (): Pace => ({ at: 0, requests: 0, tokens: 0 });

export function drain(pace: Pace, rate: Rate, now: number): void {
  const minutes = Math.max(0, now - pace.at) / MINUTE_MS;
  const left = (level: number, limit: number | undefined): number =>
    limit === undefined ? 0 : Math.max(0, level - minutes * limit);
  pace.requests = left(pace.requests, rate.requests_per_minute);
  pace.tokens = left(pace.tokens, rate.tokens_per_minute);
  pace.at = now;
}

/** A request needs room for one more token only, or one larger than the limit could never be sent. */
export function checkRate(pace: Pace, rate: Rate): Objection | undefined {
  for (const measure of ["requests", "tokens"] as const) {
    const limit = rate[`${measure}_per_minute`];
    if (limit === undefined || pace[measure] + 1 <= limit) continue;
    return {
      rule: "rate.limited",
      message: `This agent is limited to ${formatMeasure(measure, limit)} a minute.`,
      retryAfterSeconds: Math.ceil(((pace[measure] + 1 - limit) / limit) * 60),
    };
  }
  return undefined;
}
