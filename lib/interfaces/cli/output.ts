import { once } from "node:events";
import { shorten } from "../../engine/policy/describe-effect";
import { redactText } from "../../platform/redaction/redact";

/** An agent's or a user's text, made fit for a terminal: one line, without secrets or control codes. */
export function forTerminal(text: string, maxChars = 1000): string {
  return shorten(redactText(text).trim().replace(/\s+/g, " "), maxChars);
}

/** What a terminal would act on or not show. */
const UNSEEN = /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** For what a person must read exactly: every line, uncut, with each unseen character spelled out. */
export function wholeForTerminal(text: string): string[] {
  const spell = (char: string): string =>
    char === "\t" ? char : `\\u{${char.codePointAt(0)?.toString(16)}}`;
  return redactText(text)
    .split("\n")
    .map((line) => line.replace(UNSEEN, spell));
}

/** A line of JSON that parses as before, with nothing in it that a terminal would act on. */
export function escapeUnseen(json: string): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json.replace(UNSEEN, (char) => char.split("").map(escape).join(""));
}

export const jsonForTerminal = (value: unknown): string => escapeUnseen(JSON.stringify(value));

/** Waits for a slow reader, so that output never piles up in memory. */
export async function print(lines: readonly string[]): Promise<void> {
  if (lines.length > 0 && !process.stdout.write(`${lines.join("\n")}\n`)) await once(process.stdout, "drain");
}
