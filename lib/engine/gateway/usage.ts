import { z } from "zod";
import type { Api } from "./apis";
import { countOf, membersOf, type Members } from "./loose";
import { toNanoUsd } from "./money";
import type { Price } from "./policy";

/** Input includes both kinds of cache tokens, and output includes reasoning, whichever way the provider counts. */
export const usageSchema = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
});
export type Usage = z.infer<typeof usageSchema>;

/** With what only bears on the price. */
export interface BilledUsage extends Usage {
  /** Those of the cache writes that are kept for an hour. */
  longCacheWriteTokens?: number | undefined;
  webSearches?: number | undefined;
}

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };

export const tokensOf = (usage: Usage): number => usage.inputTokens + usage.outputTokens;

function fromOpenAi(input: unknown, output: unknown, details: unknown): Usage | undefined {
  const [inputTokens, outputTokens] = [countOf(input), countOf(output)];
  if (inputTokens === undefined || outputTokens === undefined) return undefined;
  const cache = membersOf(details);
  const cacheReadTokens = Math.min(inputTokens, countOf(cache.cached_tokens) ?? 0);
  const cacheWriteTokens = Math.min(inputTokens - cacheReadTokens, countOf(cache.cache_write_tokens) ?? 0);
  return { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens };
}

function fromAnthropic(given: Members): BilledUsage | undefined {
  const [uncached, outputTokens] = [countOf(given.input_tokens), countOf(given.output_tokens)];
  if (uncached === undefined || outputTokens === undefined) return undefined;
  const cacheReadTokens = countOf(given.cache_read_input_tokens) ?? 0;
  const cacheWriteTokens = countOf(given.cache_creation_input_tokens) ?? 0;
  const forAnHour = countOf(membersOf(given.cache_creation).ephemeral_1h_input_tokens) ?? 0;
  return {
    inputTokens: uncached + cacheReadTokens + cacheWriteTokens,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    longCacheWriteTokens: Math.min(forAnHour, cacheWriteTokens),
    webSearches: countOf(membersOf(given.server_tool_use).web_search_requests),
  };
}

/** Google leaves out a count that is zero. */
function fromGemini(given: Members): Usage | undefined {
  const prompt = countOf(given.promptTokenCount);
  if (prompt === undefined) return undefined;
  return {
    inputTokens: prompt + (countOf(given.toolUsePromptTokenCount) ?? 0),
    outputTokens: (countOf(given.candidatesTokenCount) ?? 0) + (countOf(given.thoughtsTokenCount) ?? 0),
    cacheReadTokens: Math.min(prompt, countOf(given.cachedContentTokenCount) ?? 0),
    cacheWriteTokens: 0,
  };
}

/** From the provider's own `usage` object. Undefined where that does not give the counts. */
export function readUsage(api: Api, given: Members): BilledUsage | undefined {
  switch (api) {
    case "chat":
      return fromOpenAi(given.prompt_tokens, given.completion_tokens, given.prompt_tokens_details);
    case "responses":
      return fromOpenAi(given.input_tokens, given.output_tokens, given.input_tokens_details);
    case "messages":
      return fromAnthropic(given);
    case "gemini":
      return fromGemini(given);
  }
}

export function costAt(price: Price, usage: Usage): number {
  const { input, output, cache_read: read = input, cache_write: write = input } = price;
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = usage;
  const uncached = inputTokens - cacheReadTokens - cacheWriteTokens;
  return toNanoUsd(
    (uncached * input + cacheReadTokens * read + cacheWriteTokens * write + outputTokens * output) / 1e6,
  );
}
