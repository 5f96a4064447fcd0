import { RemitClientError } from "./client-error";

export const DEFAULT_URL = "http://127.0.0.1:7340";

export interface Connection {
  url: string;
  key: string;
}

/** A blank value counts as unset, and stray space or a carriage return around one is dropped. */
export function unlessBlank(value: string | undefined): string | undefined {
  return value?.trim() || undefined;
}

/** `name` is what the message calls the setting. It never quotes the value, which may hold a password. */
export function checkedOrigin(url: string, name: string): string {
  if (URL.canParse(url) && /^https?:$/.test(new URL(url).protocol)) return new URL(url).origin;
  throw new RemitClientError("bad_settings", `${name} must be an http or https URL.`);
}

/** Checked first because `fetch` would quote a malformed key in its error. */
export function checkedKey(key: string, name: string): string {
  if (/^[\x21-\x7e]{1,1024}$/.test(key)) return key;
  throw new RemitClientError(
    "bad_settings",
    `${name} must be at most 1024 printable ASCII characters, without spaces.`,
  );
}
