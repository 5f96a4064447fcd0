import type { Amount } from "../../engine/gateway/account";
import { PROVIDER_OF, type Api } from "../../engine/gateway/apis";
import { checkBudget, type Claim } from "../../engine/gateway/budget";
import {
  readHistoryLoop,
  type Chain,
  type Digest,
  type HistoryReading,
} from "../../engine/gateway/history-loop";
import { objectToLoops } from "../../engine/gateway/loop-objection";
import type { Objection } from "../../engine/gateway/objection";
import type { Outline } from "../../engine/gateway/outline";
import { checkRate, drain } from "../../engine/gateway/rate";
import { findRepeat } from "../../engine/gateway/repeats";
import { NO_USAGE } from "../../engine/gateway/usage";
import type { DayBook, SessionBook } from "./books";
import type { PriceList } from "./prices";
import type { Standing } from "./standing";

export interface ModelCall {
  api: Api;
  /** Redacted. */
  model: string;
  outline: Outline;
  /** Equal for requests that are the same. */
  fingerprint: string;
}

export interface Circumstances {
  standing: Standing;
  session: SessionBook;
  day: DayBook;
  chain: Chain | undefined;
  prices: PriceList;
  digest: Digest;
  now: Date;
}

export interface Ruling {
  claim: Claim;
  /** `crowded`: it would fit its budgets once the requests that are running have been settled. */
  decision: "admit" | "block" | "crowded";
  objection?: Objection | undefined;
  reading?: HistoryReading | undefined;
}

function claimOf({ api, model, outline }: ModelCall, { standing, chain, prices, now }: Circumstances): Claim {
  const policy = standing.worldModel.document.gateway;
  const inputTokens = outline.inputTokens + (chain?.tokens ?? 0);
  // Writing to Anthropic's cache costs more than plain input.
  const cacheWriteTokens = api === "messages" ? inputTokens : 0;
  const amountWith = (outputTokens: number): Amount => ({
    tokens: inputTokens + outputTokens,
    nanoUsd: prices(policy, {
      provider: PROVIDER_OF[api],
      models: [model],
      usage: { ...NO_USAGE, inputTokens, cacheWriteTokens, outputTokens },
      at: now,
    }),
  });
  const { outputCeiling, answers } = outline;
  const reserved = amountWith(outputCeiling ?? policy.assumed_output_tokens * answers);
  const { session, day } = standing.limits;
  const isLimited = [session, day].some(({ tokens, usd }) => (tokens ?? usd) !== undefined);
  return { model, reserved, needed: outputCeiling === undefined && isLimited ? amountWith(1) : reserved };
}

/** Of several objections, the one that is hardest to get past is given. */
export function judgeRequest(call: ModelCall, circumstances: Circumstances): Ruling {
  const { standing, session, day, chain, digest } = circumstances;
  const { limits, shadow, stop } = standing;
  const { loopsBlockedAt: blockedAt } = standing.worldModel;
  const now = circumstances.now.getTime();
  const claim = claimOf(call, circumstances);
  if (stop) return { claim, decision: "block", objection: stop };

  const budgets = [
    checkBudget("session", limits.session, session.account, claim),
    checkBudget("day", limits.day, day.account, claim),
  ];
  const overspent = budgets.find((each) => typeof each === "object");
  if (!shadow && overspent) return { claim, decision: "block", objection: overspent };
  if (!shadow && budgets.includes("wait")) return { claim, decision: "crowded" };

  const { history, heldAs } = call.outline;
  const kept = heldAs !== undefined;
  const reading = readHistoryLoop(history, { chain, lifted: session.lifted, blockedAt, digest, kept });
  const repeat = findRepeat(session.repeats, call.fingerprint, now, blockedAt);
  const loop = objectToLoops(reading.found, repeat, blockedAt);
  drain(day.pace, limits.rate, now);
  const bar = overspent ?? (loop?.rule === "loop.blocked" ? loop : checkRate(day.pace, limits.rate));
  return { claim, reading, objection: bar ?? loop, decision: bar && !shadow ? "block" : "admit" };
}
