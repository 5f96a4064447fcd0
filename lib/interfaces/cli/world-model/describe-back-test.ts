import { describeRouting } from "../../../engine/world-model/describe-routing";
import type { Shift } from "../../../features/world-model/back-tests/back-test-store";
import type { BackTestView } from "../../../features/world-model/back-tests/back-tests";
import { field } from "../everyday/layout";

/** What loosens comes first. */
const SHIFT_WORDS: [Shift, string][] = [
  ["newly_allowed", "newly allowed"],
  ["eased", "held instead of denied"],
  ["newly_denied", "newly denied"],
  ["newly_held", "newly held"],
];

function findings({ state, days, done, total, report }: BackTestView): string[] {
  if (state === "queued") return ["It has not begun yet."];
  if (state === "running") return [`It is still running: ${done} of ${total} verdicts.`];
  if (state !== "finished" || !report) return [`It did not finish. ${report?.failure ?? ""}`];
  const { replayed, counts, withoutContent, unreadable } = report;
  const beyond = [
    ...report.requests.map(describeRouting),
    ...report.untested.map((section) => `The change to ${section} is not tested.`),
  ];
  if (replayed + unreadable === 0)
    return [...beyond, `There are no verdicts from the last ${days} days to replay.`];
  const shifts = SHIFT_WORDS.map(([shift, words]) => `${counts[shift]} ${words}`);
  return [
    ...beyond,
    `${shifts.join(", ")}, of ${replayed} verdicts in ${days} days`,
    ...(report.ownAgentsOnly ? ["Only your own agents' differences are counted."] : []),
    ...(withoutContent > 0
      ? [`${withoutContent} were replayed without a part that a changed rule looks at.`]
      : []),
    ...(unreadable > 0 ? [`${unreadable} could not be replayed.`] : []),
  ];
}

export const describeBackTest = (backTest: BackTestView): string[] => field("Back-test", findings(backTest));
