import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Problem } from "@/lib/engine/world-model/problem";

/** From a problem's column to the end of its line. */
export function rangeOf(
  doc: Text,
  { line = 1, column = 1 }: Pick<Problem, "line" | "column">,
): { from: number; to: number } {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return { from: Math.min(from + column - 1, to), to };
}

export function diagnosticsOf(doc: Text, problems: readonly Problem[]): Diagnostic[] {
  return problems
    .filter(({ line }) => line !== undefined)
    .map((problem) => ({ ...rangeOf(doc, problem), severity: problem.severity, message: problem.message }));
}

/** The one replacement that makes `after` out of `before`, so that the rest keeps its marks. */
export function replacementBetween(
  before: string,
  after: string,
): { from: number; to: number; insert: string } {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
