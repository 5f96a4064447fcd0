import type { AndOr, Case, If, ParsedScript, PipelineNode } from "unbash";
import { excerpt, UNKNOWN } from "../marks";
import { withEachCandidate } from "./candidates";
import { runSubstitutions } from "./expand";
import { branchOf, inSubshell, type Frame, type FunctionBody } from "./frame";
import { defineFunction, runWords } from "./functions";
import { evaluateLoop } from "./loops";
import { withRedirections } from "./redirect";
import type { Scope } from "./scope";
import { evaluateCommand } from "./simple-command";
import type { Block } from "./syntax";

/** The parser is this much slower on text that it has to recover from. */
const BROKEN_TEXT_COST = 20;

/** Records the effects of every command that could run, and returns what the script would print. */
export function evaluateScript(script: ParsedScript | undefined, frame: Frame): string {
  const problem = script ? script.errors?.[0]?.message : "a substitution is nested too deeply";
  if (problem !== undefined) {
    frame.analysis.effects.unknown("unreadable", `run a command that does not parse (${excerpt(problem)})`);
    if (script) frame.analysis.budget.countChars((script.end - script.pos) * BROKEN_TEXT_COST);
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
      frame.analysis.budget.countChars(node.end - node.pos);
      return withEachCandidate(node, frame, (reading) => evaluateCommand(node, reading, run));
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
    case "While":
    case "ArithmeticFor":
      return evaluateLoop(node, frame, evaluateBlock);
    case "Function":
      frame.analysis.budget.countCommand();
      defineFunction(node.name.value, node.body, frame);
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

/** A chain is followed as if each `&&` held. What it assigns on the way is uncertain after it. */
function evaluateAndOr({ commands, operators }: AndOr, frame: Frame): string {
  const { scope } = frame;
  const { strandedIn, ended, exitsOnError } = scope;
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
    // Even under `set -e`, a failure before the chain's last command does not end the script.
    const suspendsExit = exitsOnError && at < commands.length - 1;
    if (suspendsExit) scope.exitsOnError = false;
    output += evaluate(command, frame);
    if (suspendsExit) scope.exitsOnError = true;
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

function evaluateBody(body: FunctionBody, frame: Frame): string {
  return body.type === "CompoundList" ? evaluateBlock(body, frame) : evaluate(body, frame);
}

function run(words: readonly string[], frame: Frame): string {
  return runWords(words, frame, evaluateBody);
}
