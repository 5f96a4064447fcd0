import type { Action } from "../../engine/action";
import { patchedPaths } from "../../engine/effects/patch";
import { MARGIN_CHARS } from "../../platform/redaction/margin";
import { redactText, redactValue } from "../../platform/redaction/redact";
import type { RecordedAction } from "../audit/event-types";

/** The longest value, other than a command, that the log keeps and that an approver is shown. */
export const KEPT_CHARS = { inLog: 4000, forApprover: 200_000 } as const;

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)]));
}

/** Redacted with what follows the cut, since a secret that has been cut in two may no longer be recognised. */
function cutLongText(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const start = text.slice(0, maxChars + MARGIN_CHARS);
  const redacted = redactText(start);
  const kept = (start.length < text.length ? redacted.slice(0, -MARGIN_CHARS) : redacted).slice(0, maxChars);
  const left = redacted.length - kept.length + text.length - start.length;
  return left > 0 ? `${kept}\n[remit] ${left} more characters are not shown.` : kept;
}

/** A redacted copy of a JSON value, with its long texts cut. */
export function abridge<Value>(value: Value, maxChars: number): Value {
  return redactValue(mapTexts(value, (text) => cutLongText(text, maxChars))) as Value;
}

/** The log says how much was written to a file, but does not keep a copy of it. */
export function actionForLog(action: Action): RecordedAction {
  switch (action.type) {
    case "command_execution":
    case "file_read":
    case "file_delete":
      return action;
    case "file_write": {
      const { path, edits, content = edits?.map(({ to }) => to).join("") } = action.parameters;
      return {
        ...action,
        parameters: { path, contentBytes: content === undefined ? undefined : Buffer.byteLength(content) },
      };
    }
    case "file_patch": {
      const { patch, cwd } = action.parameters;
      const path = cutLongText(redactText(patchedPaths(patch)), KEPT_CHARS.inLog);
      return { ...action, parameters: { path, cwd, contentBytes: Buffer.byteLength(patch) } };
    }
    default:
      return abridge(action, KEPT_CHARS.inLog);
  }
}

/** A command is always shown whole. */
export function actionForApprover(action: Action): RecordedAction {
  return action.type === "command_execution" ? redactValue(action) : abridge(action, KEPT_CHARS.forApprover);
}
