import type { ArithmeticFor, CompoundList, For, Select, While } from "unbash";
import { UNKNOWN } from "../marks";
import { expandWord, runSubstitutions } from "./expand";
import { branchOf, type Frame } from "./frame";
import type { Scope } from "./scope";
import { firstProgramOf } from "./syntax";

type EvaluateBlock = (block: CompoundList, frame: Frame) => string;
type Turn = (frame: Frame) => string;

export function evaluateLoop(
  loop: For | Select | While | ArithmeticFor,
  frame: Frame,
  evaluateBlock: EvaluateBlock,
): string {
  const { scope } = frame;
  const { ended } = scope;
  const breaks: Scope[] = [];
  const turn: Turn = (outer) => {
    const continues: Scope[] = [];
    const inner = { ...outer, loop: { breaks, continues } };
    const condition = loop.type === "While" ? evaluateBlock(loop.clause, inner) : "";
    const output = condition + evaluateBlock(loop.body, inner);
    for (const skipped of continues) outer.scope.join(skipped);
    return output;
  };
  const output = takeTurns(loop, frame, turn);
  for (const broken of breaks) scope.join(broken);
  scope.ended = ended;
  return output;
}

function takeTurns(loop: For | Select | While | ArithmeticFor, frame: Frame, turn: Turn): string {
  if (loop.type === "While") return turnForEachLine(loop, frame, turn);
  if (loop.type !== "ArithmeticFor") return turnForEachItem(loop, frame, turn);
  for (const clause of [loop.initialize, loop.test, loop.update]) if (clause) runSubstitutions(clause, frame);
  return repeat(frame, turn);
}

function turnForEachItem({ name, wordlist }: For | Select, frame: Frame, turn: Turn): string {
  const items = wordlist?.flatMap((word) => expandWord(word, frame)) ?? frame.scope.positional ?? [UNKNOWN];
  let output = "";
  for (const item of items.length > 0 ? items : [UNKNOWN]) {
    frame.scope.assign(name.value, [item]);
    output += turn(frame);
  }
  return output;
}

/** `while read` gets each line of its input in turn. Any other condition holds an unknown number of times. */
function turnForEachLine({ clause }: While, frame: Frame, turn: Turn): string {
  frame.analysis.budget.countChars(frame.stdin.length);
  const lines = firstProgramOf(clause) === "read" ? frame.stdin.split("\n").filter(Boolean) : [];
  if (lines.length === 0) return repeat(frame, turn);
  return lines.map((stdin) => repeat({ ...frame, stdin }, turn)).join("");
}

/** A loop that turns an unknown number of times. A second turn shows what the first one's changes lead to. */
function repeat(frame: Frame, turn: Turn): string {
  const first = branchOf(frame);
  const output = turn(first);
  first.scope.ended = false;
  if (first.scope.isSameAs(frame.scope)) return output;
  frame.scope.join(first.scope);
  const second = branchOf(frame);
  turn(second);
  frame.scope.widen(second.scope);
  return output;
}
