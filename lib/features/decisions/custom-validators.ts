import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Action } from "../../engine/action";
import type { Effect } from "../../engine/effects/effect";
import type { Reason } from "../../engine/policy/judgement";
import type { Logger } from "../../platform/logger";

export const VALIDATOR_SECONDS = 5;

export interface ValidatorInput {
  action: Action;
  effects: Effect[];
  intent: { id: string; ref: string; agentId: string; workspace: string; rawInput: string };
}

const objectionSchema = z
  .object({ decision: z.enum(["allow", "ask", "deny"]), message: z.string().max(2000).optional() })
  .nullish();

/** An installation's own check. `allow`, or no answer at all, only means that it has no objection. */
export interface CustomValidator {
  name: string;
  validate(input: ValidatorInput): z.input<typeof objectionSchema> | Promise<z.input<typeof objectionSchema>>;
}

async function consult(validator: CustomValidator, input: ValidatorInput, logger: Logger): Promise<Reason[]> {
  const rule = `validator.${validator.name}`;
  const answered = new AbortController();
  const timeOut = async (): Promise<never> => {
    await sleep(VALIDATOR_SECONDS * 1000, undefined, { signal: answered.signal });
    throw new Error(`No answer within ${VALIDATOR_SECONDS} s`);
  };
  try {
    // A copy, so that a validator cannot change what is judged or run.
    const answer = objectionSchema.parse(
      await Promise.race([validator.validate(structuredClone(input)), timeOut()]),
    );
    if (!answer || answer.decision === "allow") return [];
    return [
      {
        rule,
        decision: answer.decision,
        message: answer.message ?? `The validator ${validator.name} objects.`,
      },
    ];
  } catch (error) {
    logger.error(`The validator ${validator.name} failed`, error);
    const suggestion = "Ask an admin to look at the server's log.";
    return [
      {
        rule,
        decision: "deny",
        message: `The validator ${validator.name} failed or did not answer in time.`,
        suggestion,
      },
    ];
  } finally {
    answered.abort();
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
