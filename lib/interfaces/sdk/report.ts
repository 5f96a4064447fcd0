import { verdictSchema } from "./answers";
import { SDK_LIMITS } from "./limits";
import { call } from "./retry";
import type { Settings } from "./settings";
import type { CallOptions, Result, Verdict } from "./types";

/** Cut at a space where one is near, since a secret that has been cut in two may no longer be redacted. */
function cut(output: string): string {
  if (output.length <= SDK_LIMITS.sdkOutputChars) return output;
  const head = output.slice(0, SDK_LIMITS.sdkOutputChars);
  const kept = head.slice(0, -1000) + head.slice(-1000).replace(/\s\S*$/, "");
  return `${kept}\n[remit] ${output.length - kept.length} more characters were not reported.`;
}

/** Any value of a tool's as text. Bytes are only counted. */
export function asOutput(value: unknown): string | undefined {
  if (value === undefined || typeof value === "string") return value;
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return `${value.byteLength} bytes`;
  try {
    return JSON.stringify(value);
  } catch {
    return "[remit] The value cannot be written as JSON.";
  }
}

export async function report(
  settings: Settings,
  id: string,
  { ok, exitCode, output }: Result,
  { signal }: CallOptions = {},
): Promise<Verdict> {
  const input = { id, ok, exitCode, output: output && cut(output) };
  return call(settings, { method: "POST", path: "/actions/:id/result", input, signal }, verdictSchema);
}
