import { z } from "zod";
import { usageSchema, type Usage } from "../gateway/usage";
import type { Role } from "./attributes";
import { REPLAY_LIMITS } from "./limits";
import type { Placed } from "./place-spans";

export const spendSchema = usageSchema.extend({
  calls: z.number(),
  usd: z.number(),
  /** How many calls the sums leave out. */
  unknownUsage: z.number(),
  unknownCost: z.number(),
  /** How many of `calls` are known only from spans. */
  reported: z.number(),
});
export type Spend = z.infer<typeof spendSchema>;

interface Bill {
  usage?: Usage | undefined;
  usd?: number | undefined;
}

/** `time` is when it ended. */
export type GatewayCall = Bill & { time: number };
export type BilledSpan = Bill & {
  role: Role;
  start: number;
  end: number;
  countedElsewhere?: true | undefined;
};

/** Where a span's tokens are counted instead: at the gateway, or at other spans. */
export type CountedAt = "gateway" | "spans";

const TWIN_MS = REPLAY_LIMITS.twinSeconds * 1000;

/** The index of the first call that ended at `time` or later. */
function firstFrom(calls: readonly GatewayCall[], time: number): number {
  let [low, high] = [0, calls.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((calls[middle]?.time ?? Infinity) < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Some senders leave the cache out of the input. */
function isSameUsage(call: Usage, span: Usage): boolean {
  const uncached = call.inputTokens - call.cacheReadTokens - call.cacheWriteTokens;
  return call.outputTokens === span.outputTokens && [call.inputTokens, uncached].includes(span.inputTokens);
}

/**
 * Counts each model call once. The gateway's record comes first. A span is left out if it repeats one, with the same
 * tokens at about the same time, or if it only sums up calls made within it. Both lists are in order of time.
 */
export function countUsage<Node extends BilledSpan>(
  calls: readonly GatewayCall[],
  spans: readonly Placed<Node>[],
): { spend: Spend; countedAt: Map<Node, CountedAt> } {
  const isBilled = ({ role, usage }: Node): boolean => role === "model" || usage !== undefined;
  const [aboveUsage, aboveCall] = [new Set<Placed<Node>>(), new Set<Placed<Node>>()];
  for (const { node, parent } of spans) {
    const marks = node.usage ? [aboveUsage, aboveCall] : isBilled(node) ? [aboveCall] : [];
    for (const marked of marks) for (let up = parent; up && !marked.has(up); up = up.parent) marked.add(up);
  }

  // A call may have a small one within it, such as an embedding, without being its sum.
  const inputBelow = new Map<Placed<Node> | undefined, number>();
  for (const span of spans.toReversed()) {
    const input = Math.max(span.node.usage?.inputTokens ?? 0, inputBelow.get(span) ?? 0);
    inputBelow.set(span.parent, (inputBelow.get(span.parent) ?? 0) + input);
  }
  function isRepeated(span: Placed<Node>): boolean {
    const { role, usage } = span.node;
    if (!usage)
      return (
        aboveCall.has(span) || (span.parent?.node.role === "model" && span.parent.node.usage !== undefined)
      );
    return aboveUsage.has(span) && (role !== "model" || (inputBelow.get(span) ?? 0) >= usage.inputTokens / 2);
  }

  const unmatched = [...calls];
  function whereCounted(span: Placed<Node>): CountedAt | undefined {
    const { role, usage, start, end, countedElsewhere } = span.node;
    if (countedElsewhere || isRepeated(span)) return "spans";
    if (role !== "model")
      return (calls[firstFrom(calls, start)]?.time ?? Infinity) <= end ? "gateway" : undefined;
    // Without tokens to go by, only a call that ended within a second of the span is taken for the same.
    const slack = usage ? TWIN_MS : 1000;
    for (let index = firstFrom(unmatched, end - slack); ; index++) {
      const call = unmatched[index];
      if (!call || call.time > end + slack) return undefined;
      if (usage && !(call.usage && isSameUsage(call.usage, usage))) continue;
      unmatched.splice(index, 1);
      return "gateway";
    }
  }

  const countedAt = new Map<Node, CountedAt>();
  const reported: Bill[] = [];
  const billed = spans.filter(({ node }) => isBilled(node));
  // Those with tokens choose first, since theirs is the surer match.
  for (const span of billed.sort((a, b) => Number(!a.node.usage) - Number(!b.node.usage))) {
    const where = whereCounted(span);
    if (where) countedAt.set(span.node, where);
    else reported.push(span.node);
  }

  const bills = [...calls, ...reported];
  // A paid tool costs money, and is no model call.
  const fees = spans.filter((span) => !isBilled(span.node) && !span.hasChildren);
  const sum = (amount: (bill: Bill) => number | undefined): number =>
    bills.reduce((total, bill) => total + (amount(bill) ?? 0), 0);
  const spend = {
    calls: bills.length,
    reported: reported.length,
    inputTokens: sum(({ usage }) => usage?.inputTokens),
    outputTokens: sum(({ usage }) => usage?.outputTokens),
    cacheReadTokens: sum(({ usage }) => usage?.cacheReadTokens),
    cacheWriteTokens: sum(({ usage }) => usage?.cacheWriteTokens),
    usd: Number(
      fees
        .reduce(
          (total, { node }) => total + (node.usd ?? 0),
          sum(({ usd }) => usd),
        )
        .toFixed(9),
    ),
    unknownUsage: sum(({ usage }) => Number(!usage)),
    unknownCost: sum(({ usd }) => Number(usd === undefined)),
  };
  return { spend, countedAt };
}
