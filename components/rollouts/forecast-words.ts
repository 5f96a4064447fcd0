import { counted, inPercent } from "@/components/ui/words";
import { describeDomain } from "@/lib/engine/strategies/domains";
import type { OutputOf } from "@/lib/features/use-cases";
import { outOf } from "./figures";

export type Forecast = OutputOf<"forecastRollout">;
type RampForecast = Forecast["ramps"][number];

/** Beyond this, the agents and the work will have changed before the test has an answer. */
const TOO_MANY_WEEKS = 26;
const WEEKS_A_YEAR = 52;

export function describeDeadline(hours: number): string {
  return hours > 24 && hours % 24 === 0 ? counted(hours / 24, "day") : counted(hours, "hour");
}

export function describeWeeks(weeks: number): string {
  if (weeks < 1) return "under a week";
  const isYears = weeks >= 2 * WEEKS_A_YEAR;
  return `about ${isYears ? counted(Math.round(weeks / WEEKS_A_YEAR), "year") : counted(Math.round(weeks), "week")}`;
}

/** The figures come from a simulation, so they are given only as exactly as that deserves. */
const roughly = (tasks: number): string => counted(Math.max(10, Math.round(tasks / 10) * 10), "task");

export function describeRamp(ramp: RampForecast): { headline: string; detail: string } {
  const { power, medianTasks, medianWeeks, longTasks, longWeeks } = ramp;
  const proven = `Only ${inPercent(power)} of such tests are proven before they are full.`;
  if (medianTasks === undefined) return { headline: "probably never proven", detail: proven };
  const slow =
    longTasks === undefined
      ? proven
      : `One in five needs over ${roughly(longTasks)}${longWeeks === undefined ? "" : ` (${describeWeeks(longWeeks)})`}.`;
  if (medianWeeks === undefined) return { headline: `about ${roughly(medianTasks)}`, detail: slow };
  return { headline: describeWeeks(medianWeeks), detail: `Typically ${roughly(medianTasks)}. ${slow}` };
}

/** Why starting may be a waste, if it may. It judges by the quicker ramp. */
export function warningOf({ pace, ramps }: Forecast): { title: string; advice: string } | undefined {
  const quickest = Math.min(...ramps.map(({ medianTasks }) => medianTasks ?? Infinity));
  if (quickest === Infinity)
    return {
      title: "This test would probably never finish",
      advice:
        "A lift this small is too hard to tell from chance. Test a bolder change, or adopt it on judgement.",
    };
  if (pace.perWeek === 0)
    return {
      title: "There is no rate to go by, so no weeks can be given",
      advice:
        pace.intents > 0
          ? "None of your recent intents of this kind would have been enrolled. Unless they get checks, or people send and rate them, the test will get no tasks."
          : "There has been no such work lately. The test can start, and waits until there is.",
    };
  if (quickest / pace.perWeek <= TOO_MANY_WEEKS) return undefined;
  return {
    title: "At your rate, this test would probably not finish in time to matter",
    advice: "Even at 50/50 it needs over half a year. Enrol more of your intents, or adopt it on judgement.",
  };
}

export function describeGrounds(forecast: Forecast): Record<"pace" | "baseline" | "lift", string> {
  const { domain, pace, usual, baselineRate, isSupposed, lift } = forecast;
  const lately = `In the last ${counted(pace.days, "day")}`;
  return {
    pace:
      pace.intents === 0
        ? `${lately} there was no intent for ${describeDomain(domain)}.`
        : `${lately}, ${outOf(pace.enrolled, pace.intents)} intents for ${describeDomain(domain)} would have been enrolled: ${counted(Number(pace.perWeek.toFixed(1)), "task")} a week.`,
    baseline: isSupposed
      ? `Supposed to be ${inPercent(baselineRate)}, as too few results are known (${usual.tasks}). The real figure may change the time a good deal.`
      : `About ${inPercent(baselineRate)}: ${outOf(usual.successes, usual.tasks)} recent tasks succeeded.`,
    lift: `That the candidate really succeeds in ${inPercent(baselineRate + lift)} of tasks. If it is better by half as much, the test takes about four times as long.`,
  };
}
