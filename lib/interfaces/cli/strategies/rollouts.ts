import { counted, inPercent } from "../../../engine/counted";
import { formatUsd } from "../../../engine/gateway/money";
import { describeRetest, formatEvidence, inPoints } from "../../../engine/rollouts/advice";
import type { RolloutStatus } from "../../../engine/rollouts/statuses";
import { nameStrategy } from "../../../engine/strategies/describe-strategy";
import { describeDomain } from "../../../engine/strategies/domains";
import type { RolloutSummary, RolloutView } from "../../../features/rollouts/rollout-view";
import type { InputOf, OutputOf } from "../../../features/use-cases";
import { CommandError } from "../../../platform/errors";
import { field, table, type PageFlags } from "../everyday/layout";
import type { Outcome, Verb } from "../everyday/run-verb";

interface ChoiceFlags {
  strategy: string;
  deadlineHours?: string;
  rated?: boolean;
  worthwhile?: string;
}
type Steering = { rollout: string; reason?: string };
type Forecast = OutputOf<"forecastRollout">;

function choicesOf({
  deadlineHours,
  rated,
  worthwhile,
}: ChoiceFlags): Omit<InputOf<"forecastRollout">, "id"> {
  const points = worthwhile === undefined ? undefined : Number(worthwhile.replace(/%$/, ""));
  if (points !== undefined && !(points >= 1 && points <= 100))
    throw new CommandError("--worthwhile must be from 1 to 100 points, such as 10.", 2);
  return { deadlineHours, enrolsRated: rated, worthwhileLift: points && points / 100 };
}

function describeArm(arm: RolloutSummary["arms"]["candidate"]): string {
  const { resolved, assigned, medianSeconds, meanUsd } = arm;
  return [
    `${resolved.successes} of ${resolved.tasks} succeeded`,
    ...(assigned > resolved.tasks ? [`${assigned - resolved.tasks} open`] : []),
    ...(medianSeconds === undefined ? [] : [`median ${medianSeconds.toFixed(1)} s`]),
    meanUsd === undefined ? "cost unknown" : `mean ${formatUsd(meanUsd)}`,
    counted(arm.violations, "violation"),
    `${arm.riskyTasks} risky`,
  ].join(", ");
}

const statusOf = ({ status, proof }: RolloutSummary): string =>
  proof === "not_proven" ? `${status}, not proven` : status;

function shown(rollout: RolloutView, url: string): Outcome {
  const { test, arms, baseline, earlierTests, riskHasRisen } = rollout;
  const isCompared = arms.candidate.tested.tasks > 0 && arms.baseline.tested.tasks > 0;
  const optimism = test.decision === "continue" ? "" : ". An estimate at a decision is exaggerated";
  return {
    answer: rollout,
    lines: () => [
      ...field("Rollout", `${rollout.ref}, for ${describeDomain(rollout.domain)}: ${statusOf(rollout)}`),
      ...field("Advice", rollout.advice.sentence),
      ...field("Risk", riskHasRisen && "More of the candidate's tasks are risky than chance explains."),
      ...field("Retest", earlierTests > 0 && describeRetest(earlierTests)),
      ...field("Candidate", [nameStrategy(rollout.candidate), describeArm(arms.candidate)]),
      ...field("Baseline", [baseline ? nameStrategy(baseline) : "no strategy", describeArm(arms.baseline)]),
      ...field(
        "Lift",
        isCompared &&
          `${inPoints(test.estimate)} points (${inPoints(test.low)} to ${inPoints(test.high)}), where ${inPoints(rollout.worthwhileLift)} is worthwhile${optimism}`,
      ),
      ...field(
        "Evidence",
        `${formatEvidence(test.evidenceFor)} for and ${formatEvidence(test.evidenceAgainst)} against after ${counted(test.tasks, "task")}, where ${rollout.threshold} decides`,
      ),
      ...field("Share", `${inPercent(rollout.share)} of new tasks get the candidate`),
      ...field("Link", `${url}/rollouts/${rollout.id}`),
    ],
  };
}

function describeRamp({ power, medianTasks, medianWeeks }: Forecast["ramps"][number]): string {
  if (medianTasks === undefined)
    return `probably never: only ${inPercent(power)} of such tests prove it before they are full`;
  const weeks = medianWeeks === undefined ? "" : `, or ${counted(Math.ceil(medianWeeks), "week")}`;
  return `about ${counted(medianTasks, "task")}${weeks}`;
}

export const forecast: Verb<ChoiceFlags> = async ({ api }, given) => {
  const answer = await api("forecastRollout", { id: given.strategy, ...choicesOf(given) });
  const { pace, baselineRate, lift, isSupposed } = answer;
  const base = `${inPercent(baselineRate)}${isSupposed ? ", which is supposed, as too few results are known" : ""}`;
  return {
    answer,
    lines: () => [
      ...field(
        "Your rate",
        `${pace.enrolled} of ${counted(pace.intents, "intent")} in ${pace.days} days would have been enrolled`,
      ),
      ...field("If it gains", `${inPoints(lift)} points on ${base}`),
      ...answer.ramps.flatMap((each) =>
        field(each.ramp === "even" ? "At 50/50" : "From 10%", describeRamp(each)),
      ),
    ],
  };
};

export const start: Verb<ChoiceFlags & { even?: boolean }> = async ({ api, url }, given) => {
  const ramp = given.even ? "even" : "gradual";
  return shown(await api("startRollout", { strategyId: given.strategy, ramp, ...choicesOf(given) }), url);
};

export const list: Verb<PageFlags & { status?: RolloutStatus; domain?: string }> = async ({ api }, given) => {
  const { status, domain, limit, cursor } = given;
  const page = await api("listRollouts", { status, domain, limit, cursor });
  const lines = (): string[] =>
    table(
      page,
      {
        ROLLOUT: ({ ref }) => ref,
        STATUS: statusOf,
        DOMAIN: (each) => each.domain,
        TASKS: ({ test }) => String(test.tasks),
        CANDIDATE: ({ candidate }) => candidate.name,
      },
      "There are no rollouts.",
    );
  return { answer: page, lines };
};

export const show: Verb<Steering> = async ({ api, url }, { rollout }) =>
  shown(await api("getRollout", { id: rollout }), url);

export const adopt: Verb<Steering & { onJudgement?: boolean }> = async (
  { api, url },
  { rollout, reason, onJudgement },
) => shown(await api("adoptRollout", { id: rollout, reason, onJudgement }), url);

export const adoptUntested: Verb<{ strategy: string; reason: string }> = async (
  { api, url },
  { strategy, reason },
) => shown(await api("adoptStrategy", { id: strategy, reason }), url);

export function steer(useCase: "cancelRollout" | "keepRollout" | "revertRollout"): Verb<Steering> {
  return async ({ api, url }, { rollout, reason }) => shown(await api(useCase, { id: rollout, reason }), url);
}
