import type { IncomingMessage } from "node:http";
import type { Api, Provider } from "../../engine/gateway/apis";

export interface GatewayRoute {
  provider: Provider;
  /** Set where a model does work that is billed. */
  api?: Api | undefined;
  /** Gemini's is in the path. */
  model?: string | undefined;
}

/** One segment, which no URL parser takes for a step up. */
const NAME = String.raw`\w[\w.:@-]{0,255}`;
const GEMINI_MODEL = String.raw`/v1(?:beta|alpha)?/models/(?<model>\w[\w.@-]{0,199})`;

const route = (
  pattern: string,
  provider: Provider | undefined,
  api?: Api,
): [RegExp, Partial<GatewayRoute>] => [new RegExp(`^${pattern}/?$`), { provider, api }];

/** Nothing else is passed on: the provider's key could also delete files, start training or run unmetered batches. */
const ROUTES = [
  route("POST /v1/chat/completions", "openai", "chat"),
  route("POST /v1/messages", "anthropic", "messages"),
  route("POST /v1/responses(?:/compact)?", "openai", "responses"),
  route(`POST ${GEMINI_MODEL}:(?:generateContent|streamGenerateContent)`, "gemini", "gemini"),
  route("POST /v1/messages/count_tokens", "anthropic"),
  route(`POST /v1/responses/(?:input_tokens|${NAME}/cancel)`, "openai"),
  route(`(?:GET|DELETE) /v1/responses/${NAME}`, "openai"),
  route(`GET /v1/responses/${NAME}/input_items`, "openai"),
  route(`POST ${GEMINI_MODEL}:countTokens`, "gemini"),
  route(`GET /v1(?:beta|alpha)/models(?:/${NAME})?`, "gemini"),
  route(`GET /v1/models(?:/${NAME}(?:(?:/|%2F)${NAME}){0,3})?`, undefined),
];

export const isForGateway = (url = ""): boolean => /^\/v1(?:beta|alpha)?\//.test(url);

/** For a path that several providers have, or none. */
export function likelyProvider({ url = "", headers }: IncomingMessage): Provider {
  if (url.startsWith("/v1/messages") || "anthropic-version" in headers || "x-api-key" in headers)
    return "anthropic";
  return !url.startsWith("/v1/") || "x-goog-api-key" in headers || /[?&]key=/.test(url) ? "gemini" : "openai";
}

export function findRoute(request: IncomingMessage, path: string): GatewayRoute | undefined {
  const line = `${request.method} ${path}`;
  for (const [pattern, { provider, api }] of ROUTES) {
    const match = pattern.exec(line);
    if (match) return { provider: provider ?? likelyProvider(request), api, model: match.groups?.model };
  }
  return undefined;
}
