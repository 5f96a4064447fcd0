import type { Assignment, Command } from "unbash";
import { UNKNOWN } from "../marks";
import { expandToText, expandWord, isSearch } from "./expand";
import type { Frame } from "./frame";
import { withRedirections } from "./redirect";

type RunWords = (words: readonly string[], frame: Frame) => string;

export function evaluateCommand(command: Command, frame: Frame, run: RunWords): string {
  const words = command.name ? expandWord(command.name, frame) : [];
  for (const argument of command.args) {
    if (argument.type === "Word") for (const word of expandWord(argument, frame)) words.push(word);
    else words.push(declare(argument, words[0], frame));
  }
  const assignments = command.prefix.filter((item) => item.type === "Assignment");
  return withRedirections(command.redirects, frame, (redirected) => {
    if (words.length === 0) {
      for (const assignment of assignments) assign(assignment, frame, false);
      // `$(<file)` prints the file.
      return redirected.stdin === frame.stdin ? "" : redirected.stdin;
    }
    const before = assignments.map(({ name }) => [name, frame.scope.get(name)] as const);
    for (const assignment of assignments) assign(assignment, frame, true);
    const output = run(words, { ...redirected, command });
    for (const [name, variable] of before) frame.scope.put(name, variable);
    return output;
  });
}

/** An assignment among the arguments of `export`, `local` and their kin. Returns the word that they still see. */
function declare(assignment: Assignment, builtin: string | undefined, frame: Frame): string {
  const { name, value } = assignment;
  if (builtin === "alias" || builtin === "eval" || builtin === "let") {
    return `${name}=${value.type === "Word" ? expandToText(value, frame) : UNKNOWN}`;
  }
  const hidden = frame.function?.hidden;
  if (builtin !== "export" && builtin !== "readonly" && hidden && !hidden.has(name)) {
    hidden.set(name, frame.scope.get(name));
  }
  assign(assignment, frame, false);
  return name;
}

function assign({ name, value, append, index }: Assignment, frame: Frame, exported: boolean): void {
  const { scope, analysis } = frame;
  const old = append || index ? (scope.get(name)?.values ?? [UNKNOWN]) : [];
  analysis.budget.countChars(old.length);
  if (index) expandToText(index, frame);
  if (value.type === "ArrayValue") {
    return scope.assign(
      name,
      [...old, ...value.elements.flatMap((element) => expandWord(element, frame))],
      exported,
    );
  }
  const text = expandToText(value, frame);
  scope.assign(name, index ? [UNKNOWN, ...old, text] : [(old[0] ?? "") + text], exported);
  const variable = scope.get(name);
  if (variable && value.parts?.some(isSearch)) scope.put(name, { ...variable, maybeUnset: true });
}
