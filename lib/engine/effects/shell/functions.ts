import { excerpt, UNKNOWN } from "../marks";
import { branchOf, inSubshell, type Frame, type FunctionBody } from "./frame";
import type { Scope, Variable } from "./scope";

type EvaluateBody = (body: FunctionBody, frame: Frame) => string;

/** A definition may be in a branch that is not taken, so it replaces neither an earlier one nor a program. */
export function defineFunction(name: string, body: FunctionBody, { analysis }: Frame): void {
  const { functions } = analysis;
  functions.set(name, (functions.get(name) ?? new Set()).add(body));
}

/** Runs the function or the program that the first word names. */
export function runWords(words: readonly string[], frame: Frame, evaluateBody: EvaluateBody): string {
  const { analysis } = frame;
  const name = words[0] ?? "";
  const [latest, ...earlier] = [...(analysis.functions.get(name) ?? [])].reverse();
  if (!latest) return analysis.runProgram(words, frame);
  if (analysis.callStack.includes(name)) {
    analysis.effects.unknown("unreadable", `run the function ${excerpt(name)}, which calls itself`);
    return UNKNOWN;
  }
  analysis.callStack.push(name);
  for (const body of earlier) callFunction(body, words, branchOf(frame), evaluateBody);
  const output = callFunction(latest, words, frame, evaluateBody);
  analysis.callStack.pop();
  if (analysis.knowsProgram(name)) analysis.runProgram(words, inSubshell(frame));
  return output;
}

function callFunction(
  body: FunctionBody,
  words: readonly string[],
  frame: Frame,
  evaluateBody: EvaluateBody,
): string {
  const { scope } = frame;
  const { positional, ended } = scope;
  const hidden = new Map<string, Variable | undefined>();
  const returns: Scope[] = [];
  frame.analysis.budget.countChars(words.length);
  scope.positional = words.slice(1);
  const output = evaluateBody(body, { ...frame, function: { hidden, returns }, loop: undefined });
  for (const returned of returns) scope.join(returned);
  Object.assign(scope, { positional, ended });
  for (const [local, variable] of hidden) scope.put(local, variable);
  return output;
}
