// How a request's turns are compared: what counts as the same call, the same result, and a failure.
import { steadyArguments, steadyResult } from "../loops/steady";
import { REMINDER, type ToolTurn } from "./history";
import { GATEWAY_LIMITS } from "./limits";
import { isMembers, membersOf, parseOrUndefined, textOf } from "./loose";

function sortedJson(value: unknown, depth = 0): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "";
  // Arguments are JSON within a string, which the limit on the request's own depth does not reach.
  if (depth > GATEWAY_LIMITS.modelRequestDepth) return "";
  if (!isMembers(value)) return `[${(value as unknown[]).map((item) => sortedJson(item, depth + 1)).join()}]`;
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${sortedJson(value[name], depth + 1)}`).join()}}`;
}

export function argumentsOf({ name = "", input }: ToolTurn): string {
  const given =
    typeof input === "string" && input.startsWith("{") ? (parseOrUndefined(input) ?? input) : input;
  return textOf(given) ?? sortedJson(isMembers(given) ? steadyArguments(name, given) : given);
}

export const callOf = (turn: ToolTurn): string => `${turn.name} ${argumentsOf(turn)}`;

/** An image counts in full, so that a changed screenshot is a changed result. */
export function contentOf(content: unknown): string {
  if (!Array.isArray(content)) return textOf(content) ?? sortedJson(content);
  return content
    .map((block: unknown) => {
      const { text, source } = membersOf(block);
      return textOf(block) ?? textOf(text) ?? sortedJson(source ?? block);
    })
    .join("\n");
}

/** In Codex's code mode the model reads each command's whole record, and a script may run several. */
const RECORD_NOISE = /"chunk_id":"\w{1,40}","wall_time_seconds":[\d.e-]{1,30}/g;

export function resultOf({ output }: ToolTurn): string {
  const text = contentOf(output).replace(RECORD_NOISE, "").trimEnd();
  const reminded = text.endsWith("</system-reminder>") ? text.lastIndexOf(REMINDER) : -1;
  return steadyResult(reminded > 0 ? text.slice(0, reminded).trimEnd() : text);
}

/** OpenAI's formats have no mark for a failure, so clients say it in the text, near one of its ends. */
const FAILURE =
  /^(?:\w*error\b|failed\b|fatal:|traceback\b|script failed|\{\s*"error"\s*:\s*["{])|\bexit(?:ed with)?[ _]?(?:code|status)"?:? ?-?[1-9]/i;
const END_CHARS = 300;

export function hasFailed({ isError }: ToolTurn, result: string): boolean {
  const ends = result.length > 2 * END_CHARS ? result.slice(0, END_CHARS) + result.slice(-END_CHARS) : result;
  return isError ?? FAILURE.test(ends);
}
