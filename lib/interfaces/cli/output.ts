import { once } from "node:events";
import { shorten } from "../../engine/policy/describe-effect";
import { redactText } from "../../platform/redaction/redact";

/** An agent's or a user's text, made fit for a terminal: one line, without secrets or control codes. */
export function forTerminal(text: string, maxChars = 1000): string {
  return shorten(redactText(text).trim().replace(/\s+/g, " "), maxChars);
}

/** Waits for a slow reader, so that output never piles up in memory. */
export async function print(lines: readonly string[]): Promise<void> {
  if (lines.length > 0 && !process.stdout.write(`${lines.join("\n")}\n`)) await once(process.stdout, "drain");
}
