import { z } from "zod";
import { inPercent } from "../../../engine/counted";
import { RAMP_NAMES } from "../../../engine/rollouts/ramp";
import { PROOF_NAMES, PROOFS, type Proof } from "../../../engine/rollouts/statuses";
import { RATINGS, RESULT_BASES, RESULTS } from "../../../engine/strategies/outcome";
import { STRATEGY_ORIGINS } from "../../../engine/strategies/statuses";
import { because, counted, event, quote, type Sentences } from "./event-shape";

const id = z.string();
const text = z.string();
const withReason = { reason: text.optional() };

export const ratingSchema = z.enum(RATINGS);
export const resultSchema = z.enum(RESULTS);
export const resultBasisSchema = z.enum(RESULT_BASES);
export const proofSchema = z.enum(PROOFS);
export const armSchema = z.enum(["baseline", "candidate"]);
export const taskBasisSchema = z.enum(["checks", "rating"]);
export const taskCauseSchema = z.enum(["checks", "rating", "ended", "deadline"]);
export const approachViewSchema = z.object({
  steps: z.array(text),
  checkpoints: z.array(text),
  errorHandling: text,
});

const strategy = { strategyId: id, ref: text, version: z.number() };
const rollout = { rolloutId: id, ref: text };
const adoption = { ...rollout, proof: proofSchema };
const evidence = { tasks: z.number(), evidenceFor: z.number(), evidenceAgainst: z.number() };

export const STRATEGY_EVENTS = {
  "outcome.recorded": event({ result: resultSchema, basis: resultBasisSchema }, {}),
  "outcome.rated": event({ rating: ratingSchema }, withReason),

  "strategy.written": event(
    { ...strategy, origin: z.enum(STRATEGY_ORIGINS), patternIds: z.array(id) },
    { name: text, domain: text, approach: approachViewSchema, hypothesis: text.optional() },
  ),
  "strategy.approved": event(strategy, withReason),
  "strategy.retired": event(strategy, withReason),
  "strategy.chosen": event({ ...strategy, proof: proofSchema.optional() }, { name: text }),
  /** Without a strategy, the agent was told that its last one no longer applies. */
  "strategy.told": event({ strategyId: id.optional() }, {}),

  "rollout.started": event(
    {
      ...rollout,
      candidateId: id,
      baselineId: id.optional(),
      ramp: z.enum(RAMP_NAMES),
      deadlineHours: z.number(),
      enrolsRated: z.boolean(),
    },
    { name: text },
  ),
  "rollout.assigned": event(
    {
      ...rollout,
      position: z.number(),
      arm: armSchema,
      probability: z.number(),
      basis: taskBasisSchema,
      deadline: text,
    },
    {},
  ),
  "rollout.task_resolved": event(
    { ...rollout, position: z.number(), success: z.boolean(), cause: taskCauseSchema },
    {},
  ),
  "rollout.recommended": event({ ...rollout, ...evidence }, {}),
  "rollout.recommendation_withdrawn": event(rollout, {}),
  "rollout.adopted": event({ ...rollout, ...evidence, approvalId: id, proof: proofSchema }, withReason),
  "rollout.ended": event(
    { ...rollout, status: z.enum(["rejected", "stopped", "inconclusive", "cancelled"]) },
    withReason,
  ),
  "rollout.flagged": event(adoption, { reason: text }),
  "rollout.kept": event(adoption, withReason),
  /** `restoredId` is the earlier adoption that is in force again. */
  "rollout.reverted": event({ ...adoption, restoredId: id.optional() }, withReason),
} as const;

const RESULT_WORDS = {
  success: "a success",
  partial: "a partial success",
  failure: "a failure",
  unknown: "unknown",
} as const;

const TASK_CAUSES = {
  checks: "by its checks",
  rating: "by a person's rating",
  ended: "as it ended without passing",
  deadline: "as it had no result by its deadline",
} as const;

const ENDINGS = {
  rejected: "The evidence rejected the candidate of",
  stopped: "A violation stopped the candidate of",
  inconclusive: "No difference was proven in",
} as const;

const named = ({ ref, version }: { ref: string; version: number }): string => `${ref}, version ${version}`;

const adoptionIn = ({ ref, proof }: { ref: string; proof: Proof }): string =>
  `adoption in ${ref} (${PROOF_NAMES[proof]})`;

export const STRATEGY_SENTENCES: Sentences<typeof STRATEGY_EVENTS> = {
  "outcome.recorded": ({ facts: { result, basis } }) =>
    `The outcome is ${RESULT_WORDS[result]}, ${basis === "violation" ? "as the intent was violated" : "by its checks"}.`,
  "outcome.rated": ({ facts, content }, actor) =>
    `${actor} rated the work ${RESULT_WORDS[facts.rating]}${because(content.reason)}`,
  "strategy.written": ({ facts, content }, actor) =>
    `${actor} ${{ person: "wrote", optimiser: "proposed", import: "imported" }[facts.origin]} the strategy ${quote(content.name)} (${named(facts)}).`,
  "strategy.approved": ({ facts, content }, actor) =>
    `${actor} approved the text of ${named(facts)}${because(content.reason)}`,
  "strategy.retired": ({ facts, content }, actor) =>
    `${actor} retired ${named(facts)}${because(content.reason)}`,
  "strategy.chosen": ({ facts, content }) =>
    `The intent has the strategy ${quote(content.name)} (${named(facts)})${facts.proof === "not_proven" ? ", which is not proven" : ""}.`,
  "strategy.told": ({ facts }, actor) =>
    `${actor} was ${facts.strategyId ? "given its strategy" : "told that its last strategy no longer applies"}.`,
  "rollout.started": ({ facts, content }, actor) =>
    `${actor} started ${facts.ref}, a rollout of ${quote(content.name)}.`,
  "rollout.assigned": ({ facts: { ref, arm, probability } }) =>
    probability === 1
      ? `The intent is watched for a decline since the adoption in ${ref}.`
      : `${ref} drew the ${arm} for this intent. The candidate's chance was ${inPercent(probability)}.`,
  "rollout.task_resolved": ({ facts: { ref, success, cause } }) =>
    `${ref} counts the intent as a ${success ? "success" : "failure"}, ${TASK_CAUSES[cause]}.`,
  "rollout.recommended": ({ facts }) =>
    `The candidate of ${facts.ref} is proven better after ${counted(facts.tasks, "task")}, and is recommended.`,
  "rollout.recommendation_withdrawn": ({ facts }) =>
    `The candidate of ${facts.ref} is no longer recommended, as more of its tasks are risky.`,
  "rollout.adopted": ({ facts, content }, actor) =>
    `${actor} adopted the candidate of ${facts.ref}, ${facts.proof === "proven" ? "as proven" : "on judgement and not proven"}${because(content.reason)}`,
  "rollout.ended": ({ facts: { status, ref }, content }, actor) =>
    `${status === "cancelled" ? `${actor} ended` : ENDINGS[status]} ${ref}${because(content.reason)}`,
  "rollout.flagged": ({ facts, content }) => `The ${adoptionIn(facts)} is flagged. ${content.reason}`,
  "rollout.kept": ({ facts, content }, actor) =>
    `${actor} kept the flagged ${adoptionIn(facts)}${because(content.reason)}`,
  "rollout.reverted": ({ facts, content }, actor) =>
    `${actor} reverted the ${adoptionIn(facts)}${because(content.reason)}`,
};
