import type { Reading } from "./reading/read-request";
import { lowerText } from "./reading/sentences";

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const AMOUNTS: Record<string, number> = {
  a: 1,
  an: 1,
  one: 1,
  two: 2,
  three: 3,
  four: 4,
  five: 5,
  six: 6,
  ten: 10,
  fifteen: 15,
  twenty: 20,
  thirty: 30,
  "forty-five": 45,
  sixty: 60,
  ninety: 90,
  "half an": 0.5,
  "half a": 0.5,
  "a couple of": 2,
};
const MAX_SECONDS = 366 * 86_400;

/** Words that give the work a time, unlike "expire after 30 minutes" or "the build takes an hour". */
const LEADS = [
  "(?:^|(?:this|it|that) )(?:should|will|might|shouldn't) (?:only )?take",
  "spend|you have|you've got|time-?box(?: it| this)?(?: to)?|time limit(?: of| is| :)?|eta(?: :)?|estimated?(?: :)?",
  "(?:finish|done|complete)(?: it| this)? (?:in|within)|^(?:take|within)|--(?:timeout|duration)",
].join("|");
const STATED_DURATION = new RegExp(
  `(?<![\\w-])(?:${LEADS})[ =](?:(?:about|around|roughly|at most|up to|under|(?:no |not )?more than|less than|maybe) )?` +
    `(\\d{1,6}(?:\\.\\d{1,2})?|${Object.keys(AMOUNTS).join("|")}) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?)\\b`,
);

/** In seconds, and only when the request itself says how long the work may take. */
export function findDuration({ sentences }: Reading): number | undefined {
  for (const { words } of sentences) {
    const text = lowerText(words);
    const [, amount = "", unit = ""] = STATED_DURATION.exec(text.replace(/, (?=should )/g, ", it ")) ?? [];
    const seconds = (AMOUNTS[amount] ?? Number(amount)) * (UNIT_SECONDS[unit.charAt(0)] ?? 0);
    if (seconds > 0 && seconds <= MAX_SECONDS) return seconds;
  }
  return undefined;
}
