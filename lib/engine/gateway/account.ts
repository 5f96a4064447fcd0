import { z } from "zod";
import { budgetSchema } from "./policy";
import { NO_USAGE, usageSchema, type Usage } from "./usage";

/** Sums of what is known, and counts of what is not. */
export const tallySchema = usageSchema.extend({
  requests: z.number(),
  nanoUsd: z.number(),
  unknownUsage: z.number(),
  unknownCost: z.number(),
});
export type Tally = z.infer<typeof tallySchema>;

export const emptyTally = (): Tally => ({
  ...NO_USAGE,
  requests: 0,
  nanoUsd: 0,
  unknownUsage: 0,
  unknownCost: 0,
});

const amountSchema = z.object({ tokens: z.number(), nanoUsd: z.number() });

/** What one budget is checked against: an agent session's, or an agent's for a day. */
export const accountSchema = z.object({
  tally: tallySchema,
  running: z.number(),
  /** Reserved for the requests that are running. */
  held: amountSchema,
  /** Reserved for requests whose usage never came, and so counted as spent. */
  assumed: amountSchema,
  /** Requests with no price, since a person last raised the money budget. */
  unpriced: z.number(),
  raised: budgetSchema,
});
export type Account = z.infer<typeof accountSchema>;

export const emptyAccount = (): Account => ({
  tally: emptyTally(),
  running: 0,
  held: { tokens: 0, nanoUsd: 0 },
  assumed: { tokens: 0, nanoUsd: 0 },
  unpriced: 0,
  raised: {},
});

/** `nanoUsd` is undefined for a model without a price. */
export interface Amount {
  tokens: number;
  nanoUsd: number | undefined;
}

/** Either member is undefined where it is not known. */
export interface Bill {
  usage: Usage | undefined;
  nanoUsd: number | undefined;
}

export function addTally(sum: Tally, more: Tally): void {
  for (const name of tallySchema.keyof().options) sum[name] += more[name];
}

export function addBill(tally: Tally, { usage, nanoUsd }: Bill): void {
  if (usage) {
    tally.inputTokens += usage.inputTokens;
    tally.outputTokens += usage.outputTokens;
    tally.cacheReadTokens += usage.cacheReadTokens;
    tally.cacheWriteTokens += usage.cacheWriteTokens;
  } else tally.unknownUsage++;
  if (nanoUsd === undefined) tally.unknownCost++;
  else tally.nanoUsd += nanoUsd;
}

export function reserve(account: Account, { tokens, nanoUsd = 0 }: Amount): void {
  account.tally.requests++;
  account.running++;
  account.held.tokens += tokens;
  account.held.nanoUsd += nanoUsd;
}

export function settle(account: Account, reserved: Amount, bill: Bill): void {
  account.running--;
  account.held.tokens -= reserved.tokens;
  account.held.nanoUsd -= reserved.nanoUsd ?? 0;
  addBill(account.tally, bill);
  if (!bill.usage) account.assumed.tokens += reserved.tokens;
  if (bill.nanoUsd !== undefined) return;
  if (reserved.nanoUsd === undefined) account.unpriced++;
  else account.assumed.nanoUsd += reserved.nanoUsd;
}
