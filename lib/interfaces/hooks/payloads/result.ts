import { z } from "zod";
import type { Action } from "../../../engine/action";
import { LIMITS } from "../../../engine/limits";
import { resultDigestOf } from "../../../features/loops/result-digest";
import { unwrapJson, type Envelope } from "./envelope";

/** Where the clients keep what the model is shown. */
const TEXT_MEMBERS = [
  "stdout",
  "stderr",
  "llmContent",
  "textResultForLlm",
  "text_result_for_llm",
  "output",
  "content",
  "text",
  "file",
  "result",
];

/** Most clients give a command's status only within its text, at the start or near the end. */
const EXIT_CODE = [
  /^Exit code:? (\d{1,3})\b/,
  /\nExit Code: (\d{1,3})\n(?:Signal: .*\n)?(?:Background PIDs: .*\n)?Process Group PGID: \d+\s*(?:<\/untrusted_context>)?$/,
  /(?:completed|exited) with exit code (\d{1,3})>\s*$/,
];

const code = z.int32().optional().catch(undefined);
const statusSchema = z.looseObject({
  exitCode: code,
  metadata: z.object({ exit: code }).optional().catch(undefined),
});

function textOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? value : "";
  const parts = Array.isArray(value)
    ? value
    : TEXT_MEMBERS.map((name) => (value as Record<string, unknown>)[name]);
  return parts.map(textOf).filter(Boolean).join("\n");
}

export function readResult(
  event: string,
  envelope: Envelope,
  action: Action,
): { ok: boolean; exitCode?: number | undefined; output?: string | undefined; digest?: string | undefined } {
  const response =
    action.type === "command_execution" && event !== "postToolUse"
      ? envelope.response
      : unwrapJson(envelope.response);
  const status = statusSchema.safeParse(response).data;
  const output = textOf([envelope.error, response]);
  const written = EXIT_CODE.map((pattern) => pattern.exec(output)?.[1]).find(Boolean);
  const exitCode =
    action.type === "command_execution"
      ? (status?.exitCode ?? status?.metadata?.exit ?? (written === undefined ? undefined : Number(written)))
      : undefined;
  const failed =
    event.endsWith("Failure") ||
    [exitCode, status?.error, status?.isError, status?.interrupted].some(Boolean) ||
    (status?.resultType ?? status?.result_type ?? "success") !== "success";

  // The record says how much was written to a file, but keeps no copy, which is what clients echo.
  const echoesFile = !failed && (action.type === "file_write" || action.type === "file_patch");
  return {
    ok: !failed,
    digest:
      (response ?? envelope.error ?? null) === null ? undefined : resultDigestOf([envelope.error, response]),
    exitCode,
    output: echoesFile ? undefined : output.slice(0, LIMITS.reportedOutputChars),
  };
}
