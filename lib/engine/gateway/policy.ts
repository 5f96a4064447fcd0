import { z } from "zod";
import { identifierSchema, nameSchema } from "../text";

export const budgetSchema = z.object({
  requests: z.number().int().nonnegative().optional(),
  tokens: z.number().int().nonnegative().optional(),
  usd: z.number().nonnegative().optional(),
});
export type Budget = z.infer<typeof budgetSchema>;

const rateSchema = z.object({
  requests_per_minute: z.int().positive().optional(),
  tokens_per_minute: z.int().positive().optional(),
});
export type Rate = z.infer<typeof rateSchema>;

const dollars = z.number().min(0).max(10_000);

const priceSchema = z.object({
  input: dollars,
  output: dollars,
  cache_read: dollars.optional().describe("By default, as input."),
  cache_write: dollars.optional().describe("By default, as input."),
});
export type Price = z.infer<typeof priceSchema>;

const keptDays = (usual: number): z.ZodDefault<z.ZodNumber> => z.number().min(1).max(3650).default(usual);

export const gatewayPolicySchema = z.object({
  session_budget: budgetSchema
    .default({})
    .describe("For each agent session. An agent's own budget comes first."),
  daily_budget: budgetSchema.default({}).describe("For each agent, from midnight UTC."),
  rate: rateSchema.default({}).describe("For each agent."),
  agents: z
    .record(
      identifierSchema,
      z.object({ daily_budget: budgetSchema.optional(), rate: rateSchema.optional() }),
    )
    .default({})
    .describe("Other limits for some agents, by id."),
  assumed_output_tokens: z
    .int()
    .min(1)
    .max(10_000_000)
    .default(32_000)
    .describe("Reserved for a request that sets no ceiling on its answer."),
  prices: z
    .record(nameSchema, priceSchema)
    .default({})
    .describe("US dollars for a million tokens, by model. A name may end in *."),
  circuit_breaker: z
    .object({
      failures: z.int().min(0).default(20).describe("In a row. 0 is never."),
      open_seconds: z.number().positive().max(3600).default(10),
    })
    .prefault({}),
  silence_seconds: z
    .number()
    .positive()
    .max(86_400)
    .default(1800)
    .describe("A request is ended when nothing has moved for so long."),
  store: z
    .enum(["metadata", "content"])
    .default("metadata")
    .describe("`content` also keeps each request and its answer."),
  metadata_days: keptDays(90),
  content_days: keptDays(7),
});
export type GatewayPolicy = z.output<typeof gatewayPolicySchema>;

export interface AgentLimits {
  session: Budget;
  day: Budget;
  rate: Rate;
}

/** Each measure is taken from the most specific place that names it. */
export function limitsOf(
  policy: GatewayPolicy,
  agentId: string,
  agentBudget: Budget | undefined,
): AgentLimits {
  const own = policy.agents[agentId];
  return {
    session: { ...policy.session_budget, ...agentBudget },
    day: { ...policy.daily_budget, ...own?.daily_budget },
    rate: { ...policy.rate, ...own?.rate },
  };
}

/** The exact name comes first, and then the longest pattern. */
export function priceIn({ prices }: GatewayPolicy, model: string): Price | undefined {
  if (Object.hasOwn(prices, model)) return prices[model];
  const [pattern] = Object.keys(prices)
    .filter((name) => name.endsWith("*") && model.startsWith(name.slice(0, -1)))
    .sort((a, b) => b.length - a.length);
  return pattern === undefined ? undefined : prices[pattern];
}
