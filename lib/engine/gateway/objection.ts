import { z } from "zod";

/** These are public, as the `code` of an error and in the log: never rename one. */
export const gatewayRuleSchema = z.enum([
  "agent.paused",
  "session.halted",
  "budget.session",
  "budget.day",
  "price.unknown",
  "loop.blocked",
  "loop.repeating",
  "rate.limited",
]);
export type GatewayRule = z.infer<typeof gatewayRuleSchema>;

export interface Objection {
  rule: GatewayRule;
  /** It is stored, so it holds nothing of the conversation. */
  message: string;
  /** What the agent is told instead, where that may quote its own request. */
  told?: string | undefined;
  /** Set where waiting is all that it takes. */
  retryAfterSeconds?: number | undefined;
}
