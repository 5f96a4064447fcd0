import type { ReactNode } from "react";
import { StrategyName } from "@/components/strategies/strategy-name";
import { Card } from "@/components/ui/page";
import { counted } from "@/components/ui/words";
import { inPoints } from "@/lib/engine/rollouts/advice";
import type { RolloutView } from "@/lib/features/rollouts/rollout-view";
import { Figure } from "./figure";
import { outOf, rateOf } from "./figures";
import { LiftBar } from "./lift-bar";
import { describeWorth, OPTIMISTIC } from "./lift-words";
import { ARMS } from "./looks";

const CAVEATS = {
  continue: "which chance may explain",
  adopt: "which is optimistic",
  reject: "which is pessimistic",
} as const;

export function ResultCard({ rollout }: { rollout: RolloutView }): ReactNode {
  const { test, arms, worthwhileLift } = rollout;
  const isDecided = test.decision !== "continue";
  const isCompared = arms.candidate.tested.tasks > 0 && arms.baseline.tested.tasks > 0;
  return (
    <Card
      title="Tasks that succeeded"
      aside={
        <span className="text-muted text-xs">
          {isDecided ? "As at the decision, after " : "In the test, after "}
          {counted(test.tasks, "task")}
        </span>
      }
    >
      <dl className="grid gap-4 sm:grid-cols-3">
        {(["candidate", "baseline"] as const).map((arm) => {
          const [{ tested }, strategy] = [arms[arm], rollout[arm]];
          return (
            <Figure
              key={arm}
              label={ARMS[arm].label}
              value={tested.tasks > 0 ? outOf(tested.successes, tested.tasks) : "None counted"}
              beside={tested.tasks > 0 && rateOf(tested)}
            >
              {strategy ? <StrategyName strategy={strategy} /> : "Working with no strategy"}
            </Figure>
          );
        })}
        <Figure
          label="Lift, in points"
          value={isCompared ? `${inPoints(test.low)} to ${inPoints(test.high)}` : "Unknown"}
        >
          {isCompared
            ? `Estimate ${inPoints(test.estimate)}, ${CAVEATS[test.decision]}`
            : "Both arms need a result first"}
        </Figure>
      </dl>
      {isCompared && (
        <>
          <LiftBar lift={test} worthwhile={worthwhileLift} decision={test.decision} />
          <p className="text-sm">
            {rollout.status === "stopped"
              ? "A violation stops a candidate, whatever these figures say."
              : describeWorth(test, worthwhileLift)}{" "}
            {isDecided && OPTIMISTIC}
          </p>
          <p className="text-muted text-xs">
            The lift is how many more of every 100 tasks succeed with the candidate. The bar holds the true
            lift in nine rollouts of ten, however often you look, and the dot is the estimate. The test works
            it out task by task, so it can differ from the gap between the two rates.
          </p>
        </>
      )}
    </Card>
  );
}
