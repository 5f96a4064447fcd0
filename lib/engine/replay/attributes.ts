// The GenAI conventions are still changing, so their names are spelled out here, each with its earlier spellings.
import type { Provider } from "../gateway/apis";
import { countOf, textOf } from "../gateway/loose";
import type { Usage } from "../gateway/usage";
import type { Attributes, Span } from "./span";

/** Remit's own attributes. On a span that was reported or imported, each is only a claim. */
export const REMIT = {
  intentId: "remit.intent.id",
  /** `log`, `reported` or `imported`: where the exporting installation had the span from. */
  source: "remit.source",
  eventType: "remit.event.type",
  action: "remit.action",
  purpose: "remit.action.purpose",
  decision: "remit.verdict.decision",
  wasHeld: "remit.verdict.was_held",
  ok: "remit.result.ok",
  exitCode: "remit.result.exit_code",
  outputHash: "remit.result.sha256",
  usd: "remit.cost.usd",
  /** Another span of the run has the same tokens. */
  countedElsewhere: "remit.usage.counted_elsewhere",
} as const;

export const ROLES = ["agent", "model", "tool", "artifact", "note", "other"] as const;
export type Role = (typeof ROLES)[number];

const OPERATIONS = new Map<unknown, Role>([
  ["invoke_agent", "agent"],
  ["create_agent", "agent"],
  ["invoke_workflow", "agent"],
  ["chat", "model"],
  ["text_completion", "model"],
  ["generate_content", "model"],
  ["embeddings", "model"],
  ["execute_tool", "tool"],
]);

const PROVIDERS: [RegExp, Provider][] = [
  [/^openai\b/i, "openai"],
  [/^anthropic\b/i, "anthropic"],
  [/^(?:gcp\.|google|gemini|vertex_ai)/i, "gemini"],
];

const SESSION_NAMES = ["gen_ai.conversation.id", "session.id"];

export function modelsOf(attributes: Attributes): string[] {
  return ["gen_ai.response.model", "gen_ai.request.model"].flatMap((name) => textOf(attributes[name]) ?? []);
}

export function providerOf(attributes: Attributes): Provider | undefined {
  const name = textOf(attributes["gen_ai.provider.name"] ?? attributes["gen_ai.system"]) ?? "";
  return PROVIDERS.find(([pattern]) => pattern.test(name))?.[1];
}

export function roleOf({ attributes = {}, artifact }: Span): Role {
  if (artifact) return "artifact";
  const role = OPERATIONS.get(attributes["gen_ai.operation.name"]);
  if (role) return role;
  if (REMIT.eventType in attributes) return "note";
  if ("gen_ai.tool.name" in attributes || attributes["mcp.method.name"] === "tools/call") return "tool";
  return modelsOf(attributes).length > 0 ? "model" : "other";
}

/** Undefined without a count of input tokens. An embedding has no output. */
export function usageOf(attributes: Attributes): Usage | undefined {
  const count = (...names: string[]): number | undefined =>
    names.map((name) => countOf(attributes[`gen_ai.usage.${name}`])).find((each) => each !== undefined);
  const input = count("input_tokens", "prompt_tokens");
  const isEmbedding = attributes["gen_ai.operation.name"] === "embeddings";
  const outputTokens = count("output_tokens", "completion_tokens") ?? (isEmbedding ? 0 : undefined);
  if (input === undefined || outputTokens === undefined) return undefined;
  const cacheReadTokens = count("cache_read.input_tokens", "cache_read_input_tokens") ?? 0;
  const cacheWriteTokens =
    count("cache_write.input_tokens", "cache_creation.input_tokens", "cache_creation_input_tokens") ?? 0;
  const cached = cacheReadTokens + cacheWriteTokens;
  // The conventions count the cache as input. A smaller count shows that this sender did not.
  return {
    inputTokens: input < cached ? input + cached : input,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
  };
}

export function usageAttributes(usage: Usage): Attributes {
  return {
    "gen_ai.usage.input_tokens": usage.inputTokens,
    "gen_ai.usage.output_tokens": usage.outputTokens,
    "gen_ai.usage.cache_read.input_tokens": usage.cacheReadTokens,
    "gen_ai.usage.cache_write.input_tokens": usage.cacheWriteTokens,
  };
}

/** What a span says of where it belongs. Its own attributes come before those of its resource. */
export function claimsOf({ attributes, resource }: Span): { intent?: string; session?: string } {
  const find = (names: string[]): string | undefined =>
    [attributes, resource].flatMap((all) => names.map((name) => textOf(all?.[name]))).find(Boolean);
  return { intent: find([REMIT.intentId]), session: find(SESSION_NAMES) };
}
