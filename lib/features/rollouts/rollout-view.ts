import { z } from "zod";
import { median } from "../../engine/lab/report/intervals";
import { ADVICE_KINDS, advise } from "../../engine/rollouts/advice";
import { resolvedPrefix, THRESHOLD, type Arm, type Task } from "../../engine/rollouts/betting-test";
import { expectedRate } from "../../engine/rollouts/decline";
import { latestLook, looksAt } from "../../engine/rollouts/lift";
import { ROLLOUT_LIMITS } from "../../engine/rollouts/limits";
import { probabilityAt, RAMP_NAMES } from "../../engine/rollouts/ramp";
import { isTesting } from "../../engine/rollouts/statuses";
import type { Db } from "../../platform/database/client";
import { proofSchema } from "../audit/events/strategies";
import { lookUpNames } from "../identity/names";
import { givenStrategySchema, toGivenStrategy } from "../strategies/given-strategy";
import { findStrategy } from "../strategies/strategy-store";
import { readJson } from "../use-case/stored-json";
import type { Call } from "../use-case/use-case";
import { findEarlierTests } from "./earlier-tests";
import { findRollout, rolloutStatusSchema, tallySchema, watchSchema, type Rollout } from "./rollout-store";
import {
  hasViolations,
  isRisky,
  ofArm,
  readTestTasks,
  riskHasRisen,
  tallyOf,
  type TestTask,
} from "./test-tasks";

const count = z.number();
const optionalNumber = z.number().optional();
const optionalText = z.string().optional();

const lookSchema = z.object({
  decision: z.enum(["adopt", "reject", "continue"]),
  tasks: count,
  evidenceFor: z.number(),
  evidenceAgainst: z.number(),
  /** The lift, and its interval, as shares: 0.1 is ten points. At a decision the estimate is optimistic. */
  estimate: z.number(),
  low: z.number(),
  high: z.number(),
});

const armViewSchema = z.object({
  /** Those that the test rests on. */
  tested: tallySchema,
  /** The rest is over all of the arm's tasks. */
  assigned: count,
  resolved: tallySchema,
  missedDeadline: count,
  violations: count,
  tasksWithViolations: count,
  riskyTasks: count,
  medianSeconds: optionalNumber,
  medianActions: optionalNumber,
  /** Over the `costed` tasks, whose cost is known. */
  meanUsd: optionalNumber,
  costed: count,
});

export const rolloutSummarySchema = z.object({
  id: z.string(),
  ref: z.string(),
  domain: z.string(),
  status: rolloutStatusSchema,
  proof: proofSchema.optional(),
  advice: z.object({ kind: z.enum(ADVICE_KINDS), sentence: z.string() }),
  candidate: givenStrategySchema,
  /** Left out where the baseline is working with no strategy. */
  baseline: givenStrategySchema.optional(),
  /** As of its first decision, or else of the last task that has no open one before it. */
  test: lookSchema,
  threshold: z.number(),
  arms: z.object({ baseline: armViewSchema, candidate: armViewSchema }),
  riskHasRisen: z.boolean(),
  ramp: z.enum(RAMP_NAMES),
  /** The candidate's share of the next tasks. */
  share: z.number(),
  maxTasks: count,
  deadlineHours: z.number(),
  enrolsRated: z.boolean(),
  worthwhileLift: z.number(),
  /** The approval of its adoption, once one has been opened. */
  approvalId: optionalText,
  alarmIntentId: optionalText,
  startedByName: z.string(),
  createdAt: z.string(),
  adoptedByName: optionalText,
  adoptedAt: optionalText,
  endedByName: optionalText,
  endedAt: optionalText,
  reason: optionalText,
});
export type RolloutSummary = z.infer<typeof rolloutSummarySchema>;

export const rolloutViewSchema = rolloutSummarySchema.extend({
  history: z.array(lookSchema),
  /** How many earlier rollouts tested the same approach. Each was another chance for luck. */
  earlierTests: count,
  /** `expectedRate` is left out until enough is known to expect one. */
  sinceAdoption: tallySchema.extend({ expectedRate: optionalNumber }).optional(),
});
export type RolloutView = z.infer<typeof rolloutViewSchema>;

function medianOfKnown(values: (number | null)[]): number | undefined {
  const known = values.filter((value) => value !== null);
  return known.length > 0 ? median(known) : undefined;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function describeArm(
  arm: Arm,
  all: readonly TestTask[],
  tested: readonly Task[],
): z.infer<typeof armViewSchema> {
  const tasks = ofArm(all, arm);
  const costs = tasks.flatMap(({ usd }) => usd ?? []);
  return {
    tested: tallyOf(ofArm(tested, arm)),
    assigned: tasks.length,
    resolved: tallyOf(tasks),
    missedDeadline: tasks.filter(({ cause }) => cause === "deadline").length,
    violations: sum(tasks.map(({ violations }) => violations)),
    tasksWithViolations: tasks.filter(hasViolations).length,
    riskyTasks: tasks.filter(isRisky).length,
    medianSeconds: medianOfKnown(tasks.map(({ seconds }) => seconds)),
    medianActions: medianOfKnown(tasks.map(({ actions }) => actions)),
    meanUsd: costs.length > 0 ? sum(costs) / costs.length : undefined,
    costed: costs.length,
  };
}

function shareOf({ status, settings, assigned }: Rollout): number {
  if (status === "adopted") return 1;
  return isTesting(status) && assigned < ROLLOUT_LIMITS.rolloutTasks
    ? probabilityAt(settings.ramp, assigned)
    : 0;
}

export async function summariseRollout(
  db: Db,
  rollout: Rollout,
  known?: readonly TestTask[],
): Promise<RolloutSummary> {
  const { id, ref, domain, status, baselineId, startedBy, adoptedBy, endedBy } = rollout;
  const { ramp, deadlineHours, enrolsRated, worthwhileLift } = rollout.settings;
  const tasks = known ?? (await readTestTasks(db, id));
  const resolved = resolvedPrefix(tasks);
  const test = latestLook(resolved);
  const tested = resolved.slice(0, test.tasks);
  const proof = proofSchema.optional().parse(rollout.proof ?? undefined);
  const standing = { status, proof, test, riskHasRisen: riskHasRisen(tasks) };
  const nameOf = await lookUpNames(db, [startedBy, adoptedBy, endedBy]);
  return {
    ...standing,
    id,
    ref,
    domain,
    advice: advise({ ...standing, results: tallyOf(tasks).tasks, alarm: rollout.alarm ?? undefined }),
    candidate: toGivenStrategy(await findStrategy(db, rollout.candidateId)),
    baseline: baselineId === null ? undefined : toGivenStrategy(await findStrategy(db, baselineId)),
    threshold: THRESHOLD,
    arms: {
      baseline: describeArm("baseline", tasks, tested),
      candidate: describeArm("candidate", tasks, tested),
    },
    ramp,
    share: shareOf(rollout),
    maxTasks: ROLLOUT_LIMITS.rolloutTasks,
    deadlineHours,
    enrolsRated,
    worthwhileLift,
    approvalId: rollout.approvalId ?? undefined,
    alarmIntentId: rollout.alarmIntentId ?? undefined,
    startedByName: nameOf(startedBy),
    createdAt: rollout.createdAt.toISOString(),
    adoptedByName: adoptedBy ? nameOf(adoptedBy) : undefined,
    adoptedAt: rollout.adoptedAt?.toISOString(),
    endedByName: endedBy ? nameOf(endedBy) : undefined,
    endedAt: rollout.endedAt?.toISOString(),
    reason: rollout.reason ?? undefined,
  };
}

async function sinceAdoption(
  db: Db,
  { id: rolloutId, watch }: Rollout,
): Promise<RolloutView["sinceAdoption"]> {
  if (watch === null) return undefined;
  const watched = {
    rolloutId,
    probability: 1,
    success: { not: null },
    NOT: { basis: "rating", cause: "deadline" },
  };
  return {
    tasks: await db.assignment.count({ where: watched }),
    successes: await db.assignment.count({ where: { ...watched, success: true } }),
    expectedRate: expectedRate(readJson(watchSchema, watch)) || undefined,
  };
}

export async function respondWithRollout(
  { services: { db } }: Call<unknown>,
  { id }: { id: string },
): Promise<RolloutView> {
  const rollout = await findRollout(db, id);
  const tasks = await readTestTasks(db, rollout.id);
  return {
    ...(await summariseRollout(db, rollout, tasks)),
    history: looksAt(resolvedPrefix(tasks)).filter((look) => look.tasks > 0),
    earlierTests: (await findEarlierTests(db, rollout)).length,
    sinceAdoption: await sinceAdoption(db, rollout),
  };
}
