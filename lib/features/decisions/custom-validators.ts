import { z } from "zod";
import type { Action } from "../../engine/action";
import { VALIDATOR_FAULT } from "../../engine/anomalies/misuse";
import type { Effect } from "../../engine/effects/effect";
import type { IntentStatus } from "../../engine/intent/lifecycle";
import type { StructuredIntent } from "../../engine/intent/structured-intent";
import type { Reason } from "../../engine/policy/judgement";
import type { Logger } from "../../platform/logger";
import { withinSeconds } from "../../platform/within-seconds";

export const VALIDATOR_SECONDS = 5;

export interface IntentSummary {
  id: string;
  ref: string;
  agentId: string;
  workspace: string;
  rawInput: string;
  status: IntentStatus;
  structured: StructuredIntent;
}

/** Leaves out all else that a stored intent has. */
export function summaryOf({
  id,
  ref,
  agentId,
  workspace,
  rawInput,
  status,
  structured,
}: IntentSummary): IntentSummary {
  return { id, ref, agentId, workspace, rawInput, status, structured };
}

export interface ValidatorInput {
  action: Action;
  effects: Effect[];
  intent: IntentSummary;
}

const sentence = z.string().max(2000).optional();

const answerSchema = z
  .object({
    decision: z.enum(["allow", "ask", "deny"]).optional(),
    valid: z.boolean().optional(),
    message: sentence,
    reason: sentence,
    suggestions: z.array(z.string().max(2000)).max(20).optional(),
  })
  .refine(
    ({ decision, valid }) => decision !== undefined || valid !== undefined,
    "must have valid or decision",
  )
  .nullish();
type Answer = z.input<typeof answerSchema>;

/** An installation's own check. `valid`, `allow`, or no answer at all, only means that it has no objection. */
export interface CustomValidator {
  name: string;
  /** The first argument serves both `validate(action, intent)` and `validate({ action, effects, intent })`. */
  validate(input: Action & ValidatorInput, intent: IntentSummary): Answer | Promise<Answer>;
}

function objectionIn(answer: Answer): Partial<Omit<Reason, "rule">> {
  const { valid, decision = "allow", reason, message = reason, suggestions } = answer ?? {};
  const isInvalid = valid === false && decision === "allow";
  return { decision: isInvalid ? "deny" : decision, message, suggestion: suggestions?.join(" ") };
}

async function consult(validator: CustomValidator, input: ValidatorInput, logger: Logger): Promise<Reason[]> {
  const rule = `validator.${validator.name}`;
  try {
    // A copy, so that a validator cannot change what is judged or run.
    const copy = structuredClone(input);
    const answer = await withinSeconds(VALIDATOR_SECONDS, () =>
      validator.validate({ ...copy.action, ...copy }, copy.intent),
    );
    const {
      decision = "allow",
      message = `The validator ${validator.name} objects.`,
      suggestion,
    } = objectionIn(answerSchema.parse(answer));
    return decision === "allow" ? [] : [{ rule, decision, message, ...(suggestion && { suggestion }) }];
  } catch (error) {
    logger.error(`The validator ${validator.name} failed`, error);
    const suggestion = "Ask an admin to look at the server's log.";
    return [
      {
        rule,
        decision: "deny",
        message: `The validator ${validator.name} ${VALIDATOR_FAULT}`,
        suggestion,
      },
    ];
  }
}

/** A validator that throws, stalls or answers nonsense denies. */
export async function runValidators(
  validators: readonly CustomValidator[],
  input: ValidatorInput,
  logger: Logger,
): Promise<Reason[]> {
  return (await Promise.all(validators.map((validator) => consult(validator, input, logger)))).flat();
}
