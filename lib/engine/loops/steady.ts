/** What clients add to each result, and what programs say of their own running time. */
const NOISE = new RegExp(
  [
    String.raw`^(?:Process Group PGID|Chunk ID|Wall time):? [^\n]{1,40}`,
    String.raw`\bshellId: ?\w{1,40}`,
    String.raw`\b(?:in|took|Time:|Duration:?) {1,10}\d{1,6}(?:\.\d{1,9})? ?(?:ms|s|seconds)$`,
    String.raw`"duration_seconds": ?[\d.]{1,20}`,
  ].join("|"),
  "gm",
);
/** Such remarks stand at the start or the end. */
const EDGE_CHARS = 1000;

/** A result without the parts that differ although nothing has changed. */
export function steadyResult(text: string): string {
  if (text.length <= 2 * EDGE_CHARS) return text.replace(NOISE, "");
  // Cut at lines, so that a remark of another length moves no other text across the cut.
  const start = text.lastIndexOf("\n", EDGE_CHARS) + 1;
  const end = Math.max(start, text.indexOf("\n", text.length - EDGE_CHARS));
  const tail = end > start ? text.slice(end).replace(NOISE, "") : "";
  return text.slice(0, start).replace(NOISE, "") + text.slice(start, end > start ? end : undefined) + tail;
}

const EXPLANATIONS = ["description", "explanation", "instruction", "justification"];
const SHELL_TOOL = /bash|shell|exec|terminal|command|cmd|^run$/i;

/** A shell tool's arguments without the model's prose about them. Elsewhere a description is the work itself. */
export function steadyArguments(
  tool: string,
  given: Readonly<Record<string, unknown>>,
): Readonly<Record<string, unknown>> {
  if (!SHELL_TOOL.test(tool) || !("command" in given || "cmd" in given)) return given;
  return Object.fromEntries(Object.entries(given).filter(([name]) => !EXPLANATIONS.includes(name)));
}
