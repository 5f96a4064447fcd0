import type { Provider } from "../../engine/gateway/apis";
import { toNanoUsd } from "../../engine/gateway/money";
import { priceIn, type GatewayPolicy } from "../../engine/gateway/policy";
import { costAt, type BilledUsage } from "../../engine/gateway/usage";

export interface Purchase {
  /** Without one, only the world model's prices apply. */
  provider: Provider | undefined;
  /** Its names, the most exact first. */
  models: readonly string[];
  usage: BilledUsage;
  serviceTier?: string | undefined;
  at: Date;
}

/** Gives billionths of a dollar, or undefined for a model that has no price. */
export type PriceList = (policy: GatewayPolicy, purchase: Purchase) => number | undefined;

const PROVIDER_IDS = { openai: "openai", anthropic: "anthropic", gemini: "google" } as const;

async function load(): Promise<PriceList> {
  const { calcPrice } = await import("@pydantic/genai-prices");

  function listed(model: string, { provider, usage, serviceTier, at }: Purchase): number | undefined {
    if (!provider) return undefined;
    const counts = {
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      ...(usage.cacheReadTokens > 0 && { cache_read_tokens: usage.cacheReadTokens }),
      ...(usage.cacheWriteTokens > 0 && { cache_write_tokens: usage.cacheWriteTokens }),
      ...(usage.longCacheWriteTokens && { cache_write_1h_tokens: usage.longCacheWriteTokens }),
      ...(usage.webSearches && { web_searches: usage.webSearches }),
    };
    const priceContext = serviceTier === undefined ? undefined : { service_tier: serviceTier };
    const price = calcPrice(counts, model, {
      providerId: PROVIDER_IDS[provider],
      timestamp: at,
      priceContext,
    });
    // The list has models without a price for tokens, which it would give as free.
    return price?.model_price.input_mtok === undefined ? undefined : toNanoUsd(price.total_price);
  }

  return (policy, purchase) => {
    for (const model of purchase.models) {
      const price = priceIn(policy, model);
      if (price) return costAt(price, purchase.usage);
    }
    for (const model of purchase.models) {
      const cost = listed(model, purchase);
      if (cost !== undefined) return cost;
    }
    return undefined;
  };
}

let loaded: Promise<PriceList> | undefined;

/** The world model's prices, and then the list that comes with Remit. That is large, so it is loaded on first use. */
export const loadPriceList = (): Promise<PriceList> => (loaded ??= load());
