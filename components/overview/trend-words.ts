import { formatCount, inPercent } from "@/components/ui/words";
import { FEWEST_RESULTS, type Direction, type Share } from "@/lib/engine/home/trend";
import { lastDays } from "./words";

export const VERDICTS: Record<Direction, string> = {
  too_few: "It is too early to say whether the agents are getting better.",
  unclear: "There is no clear change in how often the agents succeed.",
  better: "The agents succeed more often than before.",
  worse: "The agents succeed less often than before.",
};

const ROLLOUTS_TELL = "The work may have changed too: only a rollout shows a cause.";
const CAVEATS: Record<Direction, string> = {
  too_few: `A comparison takes ${FEWEST_RESULTS} known results in each.`,
  unclear: "Chance could explain a difference of this size.",
  better: ROLLOUTS_TELL,
  worse: ROLLOUTS_TELL,
};

/** A few results get no percentage, which would look exact. */
function describeShare({ successes, known }: Share): string {
  const counts = `${formatCount(successes)} of ${formatCount(known)}`;
  return known < FEWEST_RESULTS ? counts : `${counts} (${inPercent(successes / known)})`;
}

export function describeTrend(direction: Direction, [latest, previous]: Share[], days: number): string {
  if (!latest?.known) return `No intent ended with a known result in ${lastDays(days)}.`;
  const before = previous?.known
    ? `against ${describeShare(previous)} in the period before`
    : "and the period before has no result";
  return `${describeShare(latest)} succeeded in ${lastDays(days)}, ${before}. ${CAVEATS[direction]}`;
}
