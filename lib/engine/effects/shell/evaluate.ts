import type { AndOr, Case, For, If, ParsedScript, PipelineNode, Select, Statement, While } from "unbash";
import { excerpt, UNKNOWN } from "../marks";
import { expandWord, runSubstitutions } from "./expand";
import { type Frame, inSubshell } from "./frame";
import { withRedirections } from "./redirect";
import type { Scope, Variable } from "./scope";
import { evaluateCommand } from "./simple-command";

type Block = { readonly commands: readonly Statement[] };

/** Records the effects of every command that could run, and returns what the script would print. */
export function evaluateScript(script: ParsedScript | undefined, frame: Frame): string {
  const problem = script ? script.errors?.[0]?.message : "a substitution is nested too deeply";
  if (problem !== undefined) {
    frame.analysis.effects.unknown("unreadable", `run a command that does not parse (${excerpt(problem)})`);
  }
  return script ? evaluateBlock(script, frame) : UNKNOWN;
}

function evaluateBlock({ commands }: Block, frame: Frame): string {
  frame.analysis.budget.countCommand();
  return frame.analysis.budget.nested(() => {
    let output = "";
    for (const { command, background } of commands) {
      output += evaluate(command, background ? inSubshell(frame) : frame);
    }
    return output;
  });
}

function evaluate(node: PipelineNode | AndOr, frame: Frame): string {
  switch (node.type) {
    case "Command":
      frame.analysis.budget.countCommand();
      return evaluateCommand(node, frame, runWords);
    case "Pipeline": {
      const alone = node.commands.length === 1;
      return node.commands.reduce(
        (stdin, stage) => evaluate(stage, alone ? frame : inSubshell(frame, stdin)),
        frame.stdin,
      );
    }
    case "AndOr":
      return evaluateAndOr(node, frame);
    case "Redirected":
      return withRedirections(node.redirects, frame, (redirected) => evaluate(node.command, redirected));
    case "Subshell":
      return evaluateBlock(node.body, inSubshell(frame));
    case "BraceGroup":
      return evaluateBlock(node.body, frame);
    case "If":
      return evaluateIf(node, frame);
    case "Case":
      return evaluateCase(node, frame);
    case "For":
    case "Select":
      return evaluateFor(node, frame);
    case "While":
      return evaluateWhile(node, frame);
    case "ArithmeticFor":
      for (const clause of [node.initialize, node.test, node.update])
        if (clause) runSubstitutions(clause, frame);
      return repeat(frame, (turn) => evaluateBlock(node.body, turn));
    case "Function":
      frame.analysis.functions.set(node.name.value, node.body);
      return "";
    case "Coproc":
      return node.body.type === "CompoundList"
        ? evaluateBlock(node.body, inSubshell(frame))
        : evaluate(node.body, inSubshell(frame));
    case "TestCommand":
    case "ArithmeticCommand":
      runSubstitutions(node, frame);
      return "";
  }
}

function branchOf(frame: Frame, from: Scope = frame.scope): Frame {
  return { ...frame, scope: from.fork() };
}

/** A chain is followed as if each `&&` held. What it assigns on the way is uncertain after it. */
function evaluateAndOr({ commands, operators }: AndOr, frame: Frame): string {
  const { scope } = frame;
  const { strandedIn, ended } = scope;
  let output = "";
  let beforeLast = scope;
  let afterFirst: Scope | undefined;
  let strandedOnFailure: string | undefined;
  for (const [at, command] of commands.entries()) {
    if (operators[at - 1] === "||") {
      const branch = branchOf(frame, beforeLast);
      const fallback = evaluate(command, branch);
      output ||= fallback;
      if (branch.scope.ended) [afterFirst, strandedOnFailure] = [undefined, undefined];
      if (!branch.scope.isSameAs(beforeLast) || scope.ended) scope.join(branch.scope);
      continue;
    }
    if (operators[at] === "||") beforeLast = scope.fork();
    output += evaluate(command, frame);
    strandedOnFailure ??= scope.strandedIn;
    scope.strandedIn = strandedIn;
    if (at === 0) afterFirst = scope.fork();
  }
  if (afterFirst) scope.joinVariables(afterFirst);
  scope.strandedIn = strandedIn ?? strandedOnFailure;
  scope.ended = ended;
  return output;
}

function evaluateIf(node: If, frame: Frame): string {
  const { scope } = frame;
  const { strandedIn } = scope;
  const taken: Scope[] = [];
  let output = "";
  for (const { clause, then } of [node, ...node.elif]) {
    output += evaluateBlock(clause, frame);
    const branch = branchOf(frame);
    branch.scope.strandedIn = strandedIn;
    output += evaluateBlock(then, branch);
    taken.push(branch.scope);
  }
  if (node.else) output += evaluateBlock(node.else, frame);
  for (const branch of taken) scope.join(branch);
  return output;
}

function evaluateCase({ word, items }: Case, frame: Frame): string {
  runSubstitutions(word, frame);
  const before = frame.scope.fork();
  let output = "";
  for (const { pattern, body } of items) {
    for (const alternative of pattern) runSubstitutions(alternative, frame);
    const branch = branchOf(frame, before);
    output += evaluateBlock(body, branch);
    frame.scope.join(branch.scope);
  }
  return output;
}

function evaluateFor({ name, wordlist, body }: For | Select, frame: Frame): string {
  const { scope } = frame;
  const { ended } = scope;
  const items = wordlist?.flatMap((word) => expandWord(word, frame)) ?? scope.positional ?? [UNKNOWN];
  let output = "";
  for (const item of items.length > 0 ? items : [UNKNOWN]) {
    scope.assign(name.value, [item]);
    output += evaluateBlock(body, frame);
  }
  scope.ended = ended;
  return output;
}

function evaluateWhile({ clause, body }: While, frame: Frame): string {
  const turn = (inner: Frame): string => evaluateBlock(clause, inner) + evaluateBlock(body, inner);
  const first = clause.commands[0]?.command;
  const head = first?.type === "AndOr" ? first.commands[0] : first;
  const lines =
    head?.type === "Command" && head.name?.value === "read" ? frame.stdin.split("\n").filter(Boolean) : [];
  if (lines.length === 0) return repeat(frame, turn);
  return lines.map((stdin) => repeat({ ...frame, stdin }, turn)).join("");
}

/** A loop that turns an unknown number of times. A second turn shows what the first one's changes lead to. */
function repeat(frame: Frame, turn: (frame: Frame) => string): string {
  const first = branchOf(frame);
  const output = turn(first);
  first.scope.ended = false;
  if (first.scope.isSameAs(frame.scope)) return output;
  frame.scope.join(first.scope);
  const second = branchOf(frame);
  turn(second);
  frame.scope.join(second.scope);
  return output;
}

function runWords(words: readonly string[], frame: Frame): string {
  const { analysis, scope } = frame;
  const name = words[0] ?? "";
  const body = analysis.functions.get(name);
  if (!body) return analysis.runProgram(words, frame);
  if (analysis.callStack.includes(name)) {
    analysis.effects.unknown("unreadable", `run the function ${excerpt(name)}, which calls itself`);
    return UNKNOWN;
  }
  const { positional, ended } = scope;
  const hidden = new Map<string, Variable | undefined>();
  const inner = { ...frame, hidden };
  analysis.callStack.push(name);
  scope.positional = words.slice(1);
  const output = body.type === "CompoundList" ? evaluateBlock(body, inner) : evaluate(body, inner);
  analysis.callStack.pop();
  Object.assign(scope, { positional, ended });
  for (const [local, variable] of hidden) scope.put(local, variable);
  // The definition may have been in a branch that was not taken, so it never hides a known program.
  if (analysis.knowsProgram(name)) analysis.runProgram(words, inSubshell(frame));
  return output;
}
