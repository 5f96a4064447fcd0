import { PLAN_LIMITS } from "./limits";

export type Answer = Record<string, unknown>;

/** An object is the answer if it has one of these, or gives the handoff up. */
const MEMBERS = {
  design: ["plan"],
  review: ["passed"],
  release: ["passed"],
  implement: ["summary", "actions"],
  verify: ["passed"],
} as const;

/** Just past the brace that closes the one at `start`. */
function endOfObject(text: string, start: number): number | undefined {
  let [depth, inString] = [0, false];
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (inString && char === "\\") at++;
    else if (char === '"') inString = !inString;
    else if (inString && char === "\n") return undefined;
    else if (!inString && char === "{") depth++;
    else if (!inString && char === "}" && --depth === 0) return at + 1;
  }
  return undefined;
}

function parseObject(text: string): Answer | undefined {
  try {
    return JSON.parse(text) as Answer;
  } catch {
    return undefined;
  }
}

/** The outermost objects, in order. Nothing, if too much of the text only looks like one. */
function objectsIn(text: string): { object: Answer; start: number; end: number }[] {
  const found = [];
  const opening = /\{\s*"/g;
  for (let falseStarts = 0, match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfObject(text, match.index);
    const object = end === undefined ? undefined : parseObject(text.slice(match.index, end));
    if (object && end) found.push({ object, start: match.index, end: (opening.lastIndex = end) });
    else if (++falseStarts > PLAN_LIMITS.falseStarts) return [];
  }
  return found;
}

/**
 * The last answer in what a CLI or a model said, among prose or fences, or else a sentence on why there is none. An example, or a
 * piece of a broken answer, must never pass for the answer, so any doubt is a fault.
 */
export function findAnswer(kind: keyof typeof MEMBERS, said: string): Answer | string {
  const printed = said.split("</think>").at(-1) ?? "";
  const members = [...MEMBERS[kind], "decline"];
  const last = objectsIn(printed).findLast(({ object }) => members.some((member) => member in object));
  if (!last) return `Its output holds no valid JSON object with “${MEMBERS[kind].join("” or “")}”.`;
  const [before, after] = [printed.slice(0, last.start), printed.slice(last.end)];
  if (new RegExp(`\\b(?:${members.join("|")})["'”’]\\s*:`).test(after))
    return "Its last answer is not valid JSON.";
  if (last.object.passed === true && /\bpassed(?:["'”’]\s*:|:)\s*"?false/i.test(`${before}\n${after}`))
    return "Its output says both that the work passes and that it does not.";
  return last.object;
}
