import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { Api, Provider } from "../../engine/gateway/apis";
import type { Objection } from "../../engine/gateway/objection";
import { redactText } from "../../platform/redaction/redact";

/** The gateway's own answer to a request that it cannot pass on. */
export class GatewayError extends Error {
  override readonly name = "GatewayError";

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }
}

/** The statuses on which each provider's clients stop at once, and show the message. */
const BLOCK_STATUS = { openai: 400, anthropic: 402, gemini: 400 } as const;

export function blockError(provider: Provider, objection: Objection, publicUrl: string): GatewayError {
  const { rule, message, told = message, retryAfterSeconds } = objection;
  if (retryAfterSeconds !== undefined) return new GatewayError(429, rule, told, retryAfterSeconds);
  const remedy =
    rule === "loop.blocked" ? "lift the block" : rule.startsWith("budget.") && "raise the budget";
  const way = remedy ? ` A person can ${remedy} at ${publicUrl}/sessions.` : "";
  return new GatewayError(BLOCK_STATUS[provider], rule, `This request is blocked. ${told}${way}`);
}

/** By status: OpenAI's type, Anthropic's, and Google's. */
const KINDS: Record<number, [string, string, string]> = {
  401: ["authentication_error", "authentication_error", "UNAUTHENTICATED"],
  402: ["invalid_request_error", "billing_error", "FAILED_PRECONDITION"],
  403: ["permission_error", "permission_error", "PERMISSION_DENIED"],
  404: ["invalid_request_error", "not_found_error", "NOT_FOUND"],
  413: ["invalid_request_error", "request_too_large", "INVALID_ARGUMENT"],
  429: ["rate_limit_error", "rate_limit_error", "RESOURCE_EXHAUSTED"],
  504: ["server_error", "timeout_error", "DEADLINE_EXCEEDED"],
};

function bodyOf(provider: Provider, { status, code, message: cause }: GatewayError): object {
  const message = `Remit: ${redactText(cause)}`;
  const [openai, anthropic, gemini] =
    KINDS[status] ??
    (status < 500
      ? ["invalid_request_error", "invalid_request_error", "INVALID_ARGUMENT"]
      : ["server_error", "api_error", "UNAVAILABLE"]);
  switch (provider) {
    case "openai":
      return { error: { message, type: openai, param: null, code } };
    case "anthropic":
      return { type: "error", error: { type: anthropic, message }, request_id: null };
    case "gemini":
      return { error: { code: status, message, status: gemini } };
  }
}

export function sendError(response: ServerResponse, provider: Provider, error: GatewayError): void {
  const { status, code, retryAfterSeconds } = error;
  const headers: OutgoingHttpHeaders = {
    "content-type": "application/json",
    "x-content-type-options": "nosniff",
    "x-should-retry": String(status === 429 || status >= 500),
    "x-remit-code": code,
  };
  if (retryAfterSeconds !== undefined) headers["retry-after"] = String(retryAfterSeconds);
  response.writeHead(status, headers).end(JSON.stringify(bodyOf(provider, error)));
}

/** How an error is told once a stream has begun. */
export function errorEvent(provider: Provider, api: Api | undefined, error: GatewayError): string {
  const body = bodyOf(provider, error);
  const { code, message } = error;
  const data =
    api === "responses" ? { type: "error", code, message: `Remit: ${message}`, param: null, ...body } : body;
  return `${api === "responses" || api === "messages" ? "event: error\n" : ""}data: ${JSON.stringify(data)}\n\n`;
}
