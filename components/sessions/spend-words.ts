import { formatCount } from "@/components/ui/words";
import { formatUsd } from "@/lib/engine/gateway/money";
import type { Usage } from "@/lib/engine/gateway/usage";
import type { Spend } from "@/lib/features/gateway/session-view";

/** A sum that leaves something out is a lower bound, and one that holds nothing is not zero. */
function partlyKnown(sum: number, unknown: number, format: (sum: number) => string): string {
  if (unknown === 0) return format(sum);
  return sum === 0 ? "Unknown" : `Over ${format(sum)}`;
}

export const costOf = ({ usd, unknownCost }: Pick<Spend, "usd" | "unknownCost">): string =>
  partlyKnown(usd, unknownCost, formatUsd);

export const countOf = (
  spend: Usage & Pick<Spend, "unknownUsage">,
  tokens = spend.inputTokens + spend.outputTokens,
): string => partlyKnown(tokens, spend.unknownUsage, formatCount);
