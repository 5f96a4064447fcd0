import { ANY_PATH, asPattern, STAR } from "../marks";
import { anchor } from "../paths";
import type { Call } from "../shell/call";
import type { Program } from "./program";
import { runReplacing } from "./wrappers";

const RUNS_COMMAND = new Set(["-exec", "-execdir", "-ok", "-okdir"]);
const WRITES_FILE = new Set(["-fprint", "-fprint0", "-fprintf", "-fls"]);
/** Tests that narrow the search by something other than a name. */
const NARROWS = /^-(?:[acm](?:time|min)|newer|size|empty|user|perm|i?regex)/;

interface Expression {
  /** What each side of an `-o` matches below the start. */
  patterns: string[];
  commands: string[][];
  deletes: boolean;
}

/** Reads an expression as a set of globs that covers whatever it could match. */
function readExpression(call: Call, words: readonly string[]): Expression {
  const expression: Expression = { patterns: [], commands: [], deletes: false };
  const depth = words[words.indexOf("-maxdepth") + 1] === "1" ? "" : `${STAR}${STAR}/`;
  let pattern: string | undefined;
  let group: string[] = [];
  let negated = false;
  let nesting = 0;
  let prunes = false;
  const endAlternative = (): void => {
    const found = group.length > 0 && !group.includes("") ? group : [pattern ?? depth + STAR];
    if (!prunes) for (const each of found) expression.patterns.push(each);
    [pattern, group, prunes] = [undefined, [], false];
  };
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    if (RUNS_COMMAND.has(word)) {
      const start = at + 1;
      while (++at < words.length && words[at] !== ";" && !(words[at] === "+" && words[at - 1] === "{}"));
      expression.commands.push(words.slice(start, at));
    } else if (/^-i?(?:name|path|wholename)$/.test(word)) {
      const value = asPattern(words[++at] ?? "");
      const glob = word.endsWith("name") && !word.endsWith("wholename") ? depth + value : pathGlob(value);
      if (negated && nesting > 0) group.push("");
      else if (nesting > 0) group.push(glob);
      else if (!negated && (pattern === undefined || word.endsWith("name"))) pattern = glob;
    } else if (word === "(") {
      nesting++;
      if (negated) group.push("");
    } else if (word === ")") nesting--;
    else if ((word === "-o" || word === "-or") && nesting === 0) endAlternative();
    else if (word === "-prune") prunes = words[at + 1] === "-o";
    else if (word === "-delete") expression.deletes = true;
    else if (WRITES_FILE.has(word)) call.write(words[++at] ?? "");
    else if (NARROWS.test(word) && nesting > 0) group.push("");
    negated = word === "!" || word === "-not";
  }
  endAlternative();
  return expression;
}

/** In `-path`, a star also matches slashes. */
function pathGlob(pattern: string): string {
  const inner = pattern.split("/").slice(1).join("/");
  if (!pattern.startsWith(`${STAR}/`) && !pattern.startsWith("./")) return ANY_PATH;
  return `${STAR}${STAR}/${inner.endsWith(`/${STAR}`) ? inner.slice(0, -1) + ANY_PATH : inner}`;
}

function find(call: Call): void {
  const words = call.args.filter((word, at) => at > 1 || !/^-[HLPEXsx]$/.test(word));
  const split = words.findIndex((word) => word.startsWith("-") || word === "(" || word === "!");
  const named = split < 0 ? words : words.slice(0, split);
  const tests = split < 0 ? [] : words.slice(split);
  const { patterns, commands, deletes } = readExpression(call, tests);
  // An action comes into force where it stands, so tests after `-delete` narrow nothing.
  const takesAll = tests
    .slice(0, tests.indexOf("-delete"))
    .every((word) => /^(?:-depth|-mindepth|-xdev|-print|\d+)$/.test(word));
  const types = new Set(tests.filter((_, at) => tests[at - 1] === "-type"));
  const onlyEmpty =
    tests.includes("-empty") && !tests.includes("-o") && !tests.includes("!") && !tests.includes("-not");
  const printsMatches = commands.length === 0 || tests.includes("-print");
  call.print("");
  for (const start of named.length > 0 ? named : ["."]) {
    call.list(start);
    for (const match of patterns.map((pattern) => anchor(pattern, start))) {
      // Without a name to narrow it, this empties the whole tree.
      if (deletes && takesAll) call.delete(start, true);
      // Pruning empty files and folders changes the tree, and loses nothing in it.
      else if (deletes && onlyEmpty) call.write(start);
      else if (deletes) call.destroy(match, match.endsWith(ANY_PATH) && !types.has("f"));
      for (const command of commands) runReplacing(call, command, "{}", match);
      if (printsMatches) call.print(`${match}\n`);
    }
  }
}

function fd(call: Call): void {
  const split = call.args.findIndex((word) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(word));
  const command = split < 0 ? [] : call.args.slice(split + 1).filter((word) => word !== ";");
  const inCommand = new Set(command);
  const [pattern = "", ...starts] = call.operands.filter((word) => !inCommand.has(word));
  const extension = call.value("-e", "--extension");
  const name = call.has("-g", "--glob")
    ? asPattern(pattern)
    : /^[\w-]+$/.test(pattern)
      ? STAR + pattern + STAR
      : STAR;
  for (const start of starts.length > 0 ? starts : ["."]) {
    const match = anchor(`${STAR}${STAR}/${name}${extension === undefined ? "" : `.${extension}`}`, start);
    call.list(start);
    if (command.length === 0) call.print(`${match}\n`);
    else runReplacing(call, inCommand.has("{}") ? command : [...command, "{}"], "{}", match);
  }
}

export const FIND: Program[] = [
  {
    names: "find gfind",
    wholeWords: true,
    does: find,
    examples: {
      "find . -name '*.pyc' -delete": "read ., delete **/*.pyc",
      "find ~/cache -mindepth 1 -delete": "read ~/cache, delete -r ~/cache",
      "find . -type d -name __pycache__ -print0 | xargs -0 rm -rf": "read ., delete -r **/__pycache__",
      "find src \\( -name '*.o' -o -name '*.a' \\) -exec rm {} +":
        "read src, delete src/**/*.o, delete src/**/*.a",
      "find . -path ./vendor -prune -o -name '*.go' -exec cat {} \\;": "read ., read **/*.go",
      "find . -type d -empty -delete": "read ., write .",
      "find src -delete -name '*.o'": "read src, delete -r src",
      "find . ! -name '*.md' -type f -delete": "read ., delete **/*",
      "find . -maxdepth 1 -name '*.log' | while read f; do rm \"$f\"; done": "read ., delete *.log",
    },
  },
  {
    names: "fd fdfind",
    valued: "-e --extension -t --type -d --max-depth -E --exclude",
    does: fd,
    examples: { "fd -e log . /var/log -x rm": "read /var/log, delete /var/log/**/*.log" },
  },
];
