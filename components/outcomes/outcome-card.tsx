import Link from "next/link";
import type { ReactNode } from "react";
import { CAUSES, isBlind } from "@/components/rollouts/task-words";
import { domainLabel } from "@/components/strategies/domain-options";
import { NotProven, StrategyName } from "@/components/strategies/strategy-name";
import { Badge } from "@/components/ui/badge";
import { CodeBlock, Disclosure } from "@/components/ui/code";
import { Annotated, Fact, Facts } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import { counted, formatDuration, inPercent } from "@/components/ui/words";
import { formatUsd } from "@/lib/engine/gateway/money";
import type { IntentView } from "@/lib/features/intents/intent-view";
import type { OutcomeView } from "@/lib/features/outcomes/read-outcome";
import type { GivenStrategy } from "@/lib/features/strategies/given-strategy";
import { RESULT_LOOKS } from "./looks";
import { RatingButtons } from "./rating-buttons";

type Outcome = NonNullable<OutcomeView["outcome"]>;
type Task = NonNullable<OutcomeView["task"]>;

const CHECKED = {
  success: "Its work passed verification.",
  partial: "Only some of its checks passed.",
  failure: "It ended without passing its checks.",
} as const;

function Grounds({ outcome: { basis, checked, rating } }: { outcome: Outcome }): ReactNode {
  if (basis === "none") return "No check and no person has judged it. The agent’s own word does not count.";
  if (basis === "violation") return "It was violated, which no rating makes a success.";
  if (!rating) return checked && CHECKED[checked];
  return (
    <>
      The rating that <bdi>{rating.byName}</bdi> gave <RelativeTime iso={rating.at} />
      {rating.reason ? <bdi>: “{rating.reason}”</bdi> : "."} {checked && CHECKED[checked]}
    </>
  );
}

function describeEffort({ seconds, actions, usd, violations }: Outcome): string {
  return [
    formatDuration(seconds * 1000),
    actions !== undefined && counted(actions, "action"),
    usd === undefined ? "cost unknown" : formatUsd(usd),
    violations > 0 && counted(violations, "violation"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function Place({ task, hidesArm }: { task: Task; hidesArm: boolean }): ReactNode {
  const { rolloutId, rolloutRef, position, arm, probability, basis, success, cause, deadline } = task;
  const isWatched = probability === 1;
  const chance = arm === "candidate" ? probability : 1 - probability;
  const note = cause ? (
    isWatched && basis === "rating" && cause === "deadline" ? (
      "Nobody rated it in time, so it is left out."
    ) : (
      `It counts as a ${success ? "success" : "failure"} there, ${CAUSES[cause]}. That is final.`
    )
  ) : (
    <>
      Its {basis === "rating" ? "rating is" : "checks are"} due <RelativeTime iso={deadline} />
      {isWatched && basis === "rating" ? "." : ", or it counts as a failure."}
    </>
  );
  return (
    <Annotated note={note}>
      Task {position + 1} of{" "}
      <Link href={`/rollouts/${rolloutId}`} prefetch={false} className="link">
        {rolloutRef}
      </Link>
      {isWatched
        ? ", watched since its adoption"
        : !hidesArm && `, drawn for the ${arm} with a chance of ${inPercent(chance)}`}{" "}
      <NotProven proof={task.rolloutProof} />
    </Annotated>
  );
}

function Advice({ intent, withdrawn }: Pick<Props, "intent" | "withdrawn">): ReactNode {
  const { strategy, strategyPending } = intent;
  if (withdrawn)
    return (
      <Annotated note="It has since been withdrawn, and no agent gets it any more.">
        <StrategyName strategy={withdrawn} />
      </Annotated>
    );
  if (!strategy) {
    const isDue = strategyPending === true || intent.status === "draft";
    return (
      <span className="text-muted">{isDue ? "If there is one, it comes with the approval" : "None"}</span>
    );
  }
  return (
    <div className="space-y-1">
      <p>
        <StrategyName strategy={strategy} />
      </p>
      <Disclosure summary="Its text">
        <CodeBlock label="Strategy" text={strategy.text} />
      </Disclosure>
    </div>
  );
}

function ratingHint(task: Task | undefined): string {
  if (task?.basis === "rating" && task.success === undefined)
    return "The rollout counts the first rating, and only Success as a success.";
  return task
    ? "A rating replaces the outcome here, but not in the rollout."
    : "A rating replaces what the checks said, and any earlier rating.";
}

interface Props {
  intent: IntentView;
  view: OutcomeView;
  /** The strategy that it had, if that has been withdrawn. */
  withdrawn: GivenStrategy | undefined;
  mayRate: boolean;
}

export function OutcomeCard({ intent, view, withdrawn, mayRate }: Props): ReactNode {
  const { outcome, task, hasEnded } = view;
  const hidesArm = mayRate && task !== undefined && isBlind(task);
  return (
    <Card title="Strategy and outcome" aside={outcome && <Badge {...RESULT_LOOKS[outcome.result]} />}>
      <Facts>
        <Fact label="Domain">
          <Annotated note={intent.benchmark && "A benchmark’s task, which no rollout counts."}>
            {domainLabel(intent.domain)}
          </Annotated>
        </Fact>
        <Fact label="Strategy">
          {hidesArm ? (
            <Disclosure summary="Hidden here and on the timeline, so as not to sway your rating">
              <Advice intent={intent} withdrawn={withdrawn} />
            </Disclosure>
          ) : (
            <Advice intent={intent} withdrawn={withdrawn} />
          )}
        </Fact>
        <Fact label="Rollout">{task && <Place task={task} hidesArm={hidesArm} />}</Fact>
        <Fact label="Outcome rests on">{outcome && <Grounds outcome={outcome} />}</Fact>
        <Fact label="It took">{outcome && describeEffort(outcome)}</Fact>
        <Fact label="How did it go?">
          {hasEnded && mayRate && (
            <div className="space-y-1.5">
              <RatingButtons id={intent.id} given={outcome?.rating?.rating} />
              {outcome?.basis !== "none" || task ? (
                <p className="text-muted text-xs">{ratingHint(task)}</p>
              ) : null}
            </div>
          )}
        </Fact>
      </Facts>
    </Card>
  );
}
