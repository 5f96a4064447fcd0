import type { IncomingHttpHeaders, OutgoingHttpHeaders } from "node:http";
import { unescape } from "node:querystring";
import type { Provider } from "../../engine/gateway/apis";
import { forwardedHeaders, REMIT_SECRET } from "../http/upstream";

const KEY_HEADERS = ["authorization", "x-api-key", "x-goog-api-key", "api-key"] as const;
const KEY_PARAMETER = /^(?:key|access_token)=/;
/** From this version on, Anthropic takes its keys as bearer tokens. */
const BEARER_SINCE = "2026-10-21";

/** `query` is without its question mark. */
function presented(headers: IncomingHttpHeaders, query: string): string[] {
  const inHeaders = KEY_HEADERS.map((name) => String(headers[name] ?? "").replace(/^bearer +/i, ""));
  const inQuery = query.split("&").filter((pair) => KEY_PARAMETER.test(pair));
  return [...inHeaders, ...inQuery.map((pair) => unescape(pair.replace(KEY_PARAMETER, "")))].filter(Boolean);
}

export function findAgentKey(headers: IncomingHttpHeaders, query: string): string | undefined {
  const beside = headers["x-remit-key"];
  if (typeof beside === "string" && beside !== "") return beside;
  const given = presented(headers, query);
  return given.find((secret) => REMIT_SECRET.test(secret)) ?? given[0];
}

export interface Outgoing {
  headers: OutgoingHttpHeaders;
  query: string;
  /** The keys that go with it. */
  secrets: string[];
}

function keyHeader(provider: Provider, given: IncomingHttpHeaders, key: string): OutgoingHttpHeaders {
  if (provider === "gemini") return { "x-goog-api-key": key };
  const takesBearer = !given["x-api-key"] && String(given["anthropic-version"] ?? "") >= BEARER_SINCE;
  return provider === "openai" || takesBearer ? { authorization: `Bearer ${key}` } : { "x-api-key": key };
}

/**
 * What goes to the provider: the client's own credential if it sent one beside `x-remit-key`, and otherwise the
 * configured key. No header or parameter that holds a secret of Remit's is passed on, whatever its name.
 */
export function swapCredentials(
  provider: Provider,
  request: { headers: IncomingHttpHeaders; query: string },
  providerKey: string | undefined,
): Outgoing {
  const given = presented(request.headers, request.query);
  const keepsOwn =
    Boolean(request.headers["x-remit-key"]) && given.some((secret) => !REMIT_SECRET.test(secret));
  const headers = forwardedHeaders(request.headers);
  const query = request.query
    .split("&")
    .filter((pair) => !REMIT_SECRET.test(unescape(pair)) && (keepsOwn || !KEY_PARAMETER.test(pair)))
    .join("&");
  if (keepsOwn) return { headers, query, secrets: given };
  for (const name of KEY_HEADERS) if (name in headers) delete headers[name];
  if (providerKey === undefined) return { headers, query, secrets: [] };
  return {
    headers: Object.assign(headers, keyHeader(provider, request.headers, providerKey)),
    query,
    secrets: [providerKey],
  };
}
