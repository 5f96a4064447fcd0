import type { Account, Amount } from "./account";
import { formatMeasure, MEASURES, type Measure, type Scope } from "./measures";
import { toNanoUsd, toUsd } from "./money";
import type { Objection } from "./objection";
import type { Budget } from "./policy";
import { tokensOf } from "./usage";

export interface Claim {
  model: string;
  /** What must fit: its input, and its ceiling if it sets one. */
  needed: Amount;
  /** What is held while it runs. More than `needed` only where it sets no ceiling. */
  reserved: Amount;
}

/** A raise never lowers a limit, nor sets one where there is none. */
export function budgetInForce(budget: Budget, { raised }: Account): Budget {
  const inForce: Budget = {};
  for (const measure of MEASURES) {
    const limit = budget[measure];
    if (limit !== undefined) inForce[measure] = Math.max(limit, raised[measure] ?? 0);
  }
  return inForce;
}

const spentTokens = ({ tally, assumed }: Account): number => tokensOf(tally) + assumed.tokens;
const spentNanoUsd = ({ tally, assumed }: Account): number => tally.nanoUsd + assumed.nanoUsd;

/** What counts against each budget, without what is only reserved. */
export function spentOf(account: Account): Record<Measure, number> {
  return {
    requests: account.tally.requests,
    tokens: spentTokens(account),
    usd: toUsd(spentNanoUsd(account)),
  };
}

const WHOSE = { session: "This session's budget", day: "This agent's budget for today" } as const;

function overBudget(
  scope: Scope,
  account: Account,
  measure: Measure,
  limit: number,
  needed: number,
): Objection {
  const spent = spentOf(account)[measure];
  const budget = `${WHOSE[scope]} of ${formatMeasure(measure, limit)}`;
  const { unknownUsage } = account.tally;
  const sentences = [
    spent >= limit
      ? `${budget} is used up.`
      : `${budget} has ${formatMeasure(measure, limit - spent)} left, and this request could use ${formatMeasure(measure, needed)}.`,
    measure !== "requests" &&
      unknownUsage > 0 &&
      `The usage of ${formatMeasure("requests", unknownUsage)} is unknown, and counts as all that was reserved. A Chat Completions stream reports it only with stream_options.include_usage.`,
  ];
  return { rule: `budget.${scope}`, message: sentences.filter(Boolean).join(" ") };
}

function unknownCost(scope: Scope, account: Account, { model, reserved }: Claim): Objection | undefined {
  const unchecked = `${WHOSE[scope]} is in dollars, and cannot be checked:`;
  if (reserved.nanoUsd === undefined) {
    const message = `${unchecked} the price of ${model} is unknown. Add it to gateway.prices in the world model.`;
    return { rule: "price.unknown", message };
  }
  if (account.unpriced === 0) return undefined;
  const message = `${unchecked} the cost of ${formatMeasure("requests", account.unpriced)} before it is unknown.`;
  return { rule: `budget.${scope}`, message };
}

/** `wait`: it fits, but not beside what running requests have reserved, and they seldom use all of that. */
export function checkBudget(
  scope: Scope,
  budget: Budget,
  account: Account,
  claim: Claim,
): Objection | "wait" | undefined {
  const { requests = Infinity, tokens = Infinity, usd } = budgetInForce(budget, account);
  const { needed, reserved } = claim;
  if (account.tally.requests >= requests) return overBudget(scope, account, "requests", requests, 1);

  const tokensLeft = tokens - spentTokens(account);
  if (needed.tokens > tokensLeft) return overBudget(scope, account, "tokens", tokens, needed.tokens);

  const moneyLeft = toNanoUsd(usd ?? Infinity) - spentNanoUsd(account);
  if (usd !== undefined) {
    const unknown = unknownCost(scope, account, claim);
    if (unknown) return unknown;
    const cost = needed.nanoUsd ?? Infinity;
    if (cost > moneyLeft) return overBudget(scope, account, "usd", usd, toUsd(cost));
  }

  const { held, running } = account;
  const crowded =
    held.tokens + reserved.tokens > tokensLeft || held.nanoUsd + (reserved.nanoUsd ?? 0) > moneyLeft;
  return running > 0 && crowded ? "wait" : undefined;
}
