import { LRUCache } from "lru-cache";
import { findCookies, findUrlCredentials } from "./http-secrets";
import { findNamedSecrets } from "./named-secrets";
import { withoutOperands } from "./operands";
import { findPlacedSecrets } from "./placed-secrets";
import { findPrivateKeys } from "./private-keys";
import { isSecretName } from "./secret-names";
import { isTarget } from "./secret-value";
import { hideSpans, REDACTED } from "./span";
import { findTokens } from "./token-formats";

/** Text with none of these holds no secret that is known by its context. */
const CONTEXT_HINT =
  /pass|pwd|secret|token|key|auth|credential|cookie|bearer|identified|:\/\/| -[pua]| --(?:proxy-)?user|[?&](?:sig|x-|code|jwt)/i;

/** Hiding one secret can give its neighbour the word boundary that it lacked. */
const MAX_PASSES = 4;

/**
 * Replaces secrets with `[redacted]`, in linear time. People approve commands in this form, so nothing that
 * could run is ever hidden: a secret is cut short at the first space, quote, expansion or shell operator.
 */
export function redactText(text: string): string {
  let current = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = redactOnce(current);
    if (next === current) break;
    current = next;
  }
  return current;
}

function redactOnce(text: string): string {
  const tokens = findTokens(text);
  if (!CONTEXT_HINT.test(text)) return tokens.length === 0 ? text : hideSpans(text, tokens);
  const byContext = [findNamedSecrets, findPlacedSecrets, findCookies].flatMap((find) => find(text));
  return hideSpans(
    text,
    tokens.concat(findPrivateKeys(text), findUrlCredentials(text), withoutOperands(text, byContext)),
  );
}

/**
 * A deep copy of a JSON value with every string redacted, keys included. A string under a secret's name is
 * hidden whole. Anything that is not JSON, such as a `Date`, is passed through.
 */
export function redactValue<T>(value: T): T {
  return redactMember(value, false) as T;
}

/** The same few member names recur in every record. */
const memberNames = new LRUCache<string, { redacted: string; isSecret: boolean }>({
  maxSize: 50_000,
  maxEntrySize: 40,
  sizeCalculation: (_facts, name) => name.length + 1,
  memoMethod: (name) => ({ redacted: redactText(name), isSecret: isSecretName(name) }),
});

function redactMember(value: unknown, isSecret: boolean): unknown {
  if (typeof value === "string") return isSecret && mayHideWhole(value) ? REDACTED : redactText(value);
  if (Array.isArray(value))
    return value.map((item, index) => redactMember(item, isSecret || followsSecretOption(value, index)));
  if (!isPlainObject(value)) return value;
  // `fromEntries` defines own properties, so `__proto__` stays an ordinary key.
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => {
      const name = memberNames.memo(key);
      // Environment variables and headers often come as `{ name, value }`.
      const isNamedSecret =
        key === "value" && (isSecret || (typeof value.name === "string" && isSecretName(value.name)));
      return [name.redacted, redactMember(member, name.isSecret || isNamedSecret)];
    }),
  );
}

/** As in a list of a program's arguments, such as `["--password", "…"]`. Another option is no value. */
function followsSecretOption(items: readonly unknown[], index: number): boolean {
  const [option, item] = [items[index - 1], items[index]];
  if (typeof option !== "string" || typeof item !== "string" || !/^--[\w-]{1,60}$/.test(option)) return false;
  return isSecretName(option) && /^[^-\s;&|<>][^\s;&|<>]*$/.test(item);
}

/** False for what is empty, only refers to a secret, is a target, or would run if a shell saw it. */
function mayHideWhole(value: string): boolean {
  return value !== "" && !/\$\(|`|^(?:\w{1,10} )?\$\{?[A-Z_][A-Z0-9_]*\}?$/.test(value) && !isTarget(value);
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}
