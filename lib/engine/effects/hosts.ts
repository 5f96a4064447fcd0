import { holdsCredential, namesCredential } from "./credentials";
import type { NetworkEffect } from "./effect";
import { ANY_CHAR, BRACKET, holdsLocalData, isLiteral, likelyValue, SECRET, spell } from "./marks";

export interface Address {
  /** Lower case; empty when the text named none. */
  scheme: string;
  /** Undefined when it is unknown or malformed. */
  host: string | undefined;
  port: number | undefined;
  /** All that follows the host and port. */
  path: string;
  carriesLocalData: boolean;
}

const SCHEME = /^([a-z][a-z0-9+.-]{0,31}):\/\//i;
/** No name server resolves a longer one, and converting an international name takes quadratic time. */
const LONGEST_HOST = 1024;
const READ_METHODS = new Set(["GET", "HEAD", "OPTIONS"]);

export function hasScheme(text: string): boolean {
  return SCHEME.test(text);
}

export function accessOfMethod(method: string): NetworkEffect["access"] {
  return READ_METHODS.has(likelyValue(method).toUpperCase()) ? "read" : "write";
}

/** Reads a URL, `user@host:path` or a bare host, any part of which may be unknown. */
export function parseAddress(marked: string): Address {
  // The shell leaves an unquoted `?` or `[::1]` as it is, since no file matches a URL.
  const text = likelyValue(marked).replaceAll(ANY_CHAR, "?").replaceAll(BRACKET, "[");
  const scheme = SCHEME.exec(text);
  const rest = text.slice(scheme?.[0].length ?? 0);
  const pathStart = rest.search(/[/?#]/);
  const authority = pathStart < 0 ? rest : rest.slice(0, pathStart);
  const path = rest.slice(authority.length);
  const at = authority.lastIndexOf("@");
  const hostAndPort = authority.slice(at + 1);
  const colon = hostAndPort.indexOf(":", hostAndPort.indexOf("]") + 1);
  const port = colon < 0 ? "" : hostAndPort.slice(colon + 1);
  const hasLogin = at > 0 && (authority.slice(0, at).includes(":") || /^https?:/i.test(text));
  return {
    scheme: scheme?.[1]?.toLowerCase() ?? "",
    host: standardHost(colon < 0 ? hostAndPort : hostAndPort.slice(0, colon)),
    port: /^\d{1,5}$/.test(port) ? Number(port) : undefined,
    path,
    carriesLocalData:
      hasLogin ||
      leaksThroughAuthority(authority) ||
      holdsLocalData(path) ||
      holdsCredential(path) ||
      queryNamesCredential(path),
  };
}

/** Local data may be the host itself, as in `http://$(minikube ip)`. Before a domain, it is sent to that domain. */
function leaksThroughAuthority(authority: string): boolean {
  return authority.includes(SECRET) || (holdsLocalData(authority) && /@|\.[a-z]{2}/i.test(authority));
}

/** The URL parser brings `0x7f.1`, `2130706433` and international names to their standard form. */
function standardHost(host: string): string | undefined {
  if (host === "" || host.length > LONGEST_HOST || !isLiteral(host)) return undefined;
  try {
    const name = new URL(`http://${host}`).hostname;
    if (name.startsWith("[")) return name.slice(1, -1);
    return name.endsWith(".") ? name.slice(0, -1) : name;
  } catch {
    return undefined;
  }
}

function queryNamesCredential(path: string): boolean {
  const start = path.indexOf("?");
  if (start < 0) return false;
  return [...new URLSearchParams(spell(path.slice(start))).keys()].some(namesCredential);
}

export function headerCarriesLocalData(name: string, value: string): boolean {
  return namesCredential(name) || holdsCredential(value) || holdsLocalData(name + value);
}

export function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || host === "0.0.0.0" || /^127(?:\.\d+){3}$/.test(host);
}

export function networkEffect(
  access: NetworkEffect["access"],
  host: string,
  port: number | undefined,
  carriesLocalData: boolean,
): NetworkEffect {
  const effect: NetworkEffect = { kind: "network", access, host };
  if (port !== undefined) effect.port = port;
  if (carriesLocalData) effect.carriesLocalData = true;
  return effect;
}
