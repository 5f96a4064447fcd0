import { z } from "zod";
import { riskLevelSchema } from "../risk";

const WEEK_SECONDS = 7 * 86_400;
const seconds = (usual: number): z.ZodDefault<z.ZodNumber> =>
  z.number().positive().max(WEEK_SECONDS).default(usual);

export const planPolicySchema = z.object({
  require_roles: z
    .array(riskLevelSchema)
    .default([])
    .describe("At these risks nothing is changed without the roles that Remit suggests."),
  max_rounds: z.int().min(1).max(100).default(3).describe("Plans that may fail before a person is asked."),
  parallel_steps: z.int().min(1).max(32).default(8).describe("Of one plan, besides one risky step."),
  restart_limit: z.int().min(0).max(100).default(3).describe("Retries of one step, with no person."),
  backoff_seconds: seconds(1).describe("Before the first retry. Each further one waits twice as long."),
  breaker_failures: z.int().min(1).default(5).describe("Recoverable failures that open a target's breaker."),
  breaker_seconds: seconds(60).describe("Within which they count, and for which it then stays open."),
  handoff_seconds: seconds(1800).describe("How long an agent has to answer."),
  hold_seconds: seconds(86_400).describe("How long a held step keeps its lease."),
});
export type PlanPolicy = z.output<typeof planPolicySchema>;
