// A script is constant, but could still turn a value that it is given into code, or into several arguments.
import type { Command, SyntaxNode, Word } from "unbash";
import { LimitExceeded } from "../effects/shell/limits";
import { findCodeFault, readsCodeFromInput, type Argument } from "./code-arguments";
import type { Parameter } from "./runbook";
import { nodesIn, nodesOfScript, variablesOf } from "./syntax";

export interface ScriptFault {
  /** Completes "This …". */
  message: string;
  offset: number;
}

/** What is known of a script's variables. */
export interface Variables {
  numbers: ReadonlySet<string>;
  paths: ReadonlySet<string>;
}

const SHELL_NUMBERS = ["?", "#", "$", "!", "SECONDS", "RANDOM", "PPID", "UID", "EUID"];
const TAKES_NAMES = /^(?:read|mapfile|readarray|getopts|declare|typeset|local|export|readonly|unset)$/;
const COMPARES_NUMBERS = /^-(?:eq|ne|lt|le|gt|ge|v)$/;

const isSubstitution = ({ type }: SyntaxNode): boolean =>
  type === "CommandExpansion" || type === "ProcessSubstitution" || type === "ArithmeticCommandExpansion";
const expands = (node: SyntaxNode): boolean =>
  isSubstitution(node) || (node.type.endsWith("Expansion") && node.type !== "BraceExpansion");
const isConstant = (tree: unknown): boolean => !nodesIn(tree).some(expands);

/** The shell evaluates text in arithmetic, and runs any `$(…)` that it finds there. */
function isNumeric(tree: unknown, numbers: ReadonlySet<string>): boolean {
  return nodesIn(tree).every((node) => {
    const isBare = node.type === "Word" && !node.parts;
    const read = isBare ? (node.value.match(/[A-Za-z_]\w*/g) ?? []) : variablesOf(node);
    return !isSubstitution(node) && read.every((name) => numbers.has(name));
  });
}

/** Each variable that these nodes set, and to what. `undefined` is anything at all. */
function settingsIn(nodes: readonly SyntaxNode[]): [string, unknown][] {
  return nodes.flatMap((node): [string, unknown][] => {
    if (node.type === "Assignment") return [[node.name, node.value]];
    if (node.type === "For" || node.type === "Select") return [[node.name.value, node.wordlist]];
    if (node.type === "ArithmeticBinary" && node.operator === "=" && node.left.type === "ArithmeticWord")
      return [[node.left.value, node.right]];
    if (
      node.type === "ParameterExpansion" &&
      node.operation?.type === "Default" &&
      node.operation.operator.endsWith("=")
    )
      return [[node.parameter, undefined]];
    if (
      node.type !== "Command" ||
      !/^(?:read|mapfile|readarray|getopts|printf)$/.test(node.name?.value ?? "")
    )
      return [];
    return node.args.flatMap((word) => (word.type === "Word" ? [[word.value, undefined]] : []));
  });
}

/** Of scripts that share their variables, whatever the order in which they run. */
export function variablesAmong(scripts: readonly string[], parameters: Record<string, Parameter>): Variables {
  const settings = scripts.flatMap((script) =>
    findSyntaxFault(script) ? [] : settingsIn(nodesOfScript(script)),
  );
  const assigned = settings.map(([name]) => name);
  const typed = (...types: string[]): string[] =>
    Object.entries(parameters).flatMap(([name, { type }]) => (types.includes(type) ? name : []));
  const own = assigned.filter((name) => /^[a-z]/.test(name) && !Object.hasOwn(parameters, name));
  const numbers = new Set([...SHELL_NUMBERS, ...typed("integer", "port"), ...own]);
  for (let size = Infinity; numbers.size < size;) {
    size = numbers.size;
    for (const [name, value] of settings) if (!value || !isNumeric(value, numbers)) numbers.delete(name);
  }
  return { numbers, paths: new Set(typed("path").filter((name) => !assigned.includes(name))) };
}

function toArgument(word: Word, { paths }: Variables): Argument {
  const first = /^"\$\{?(\w+)\}?["/]/.exec(word.text)?.[1];
  return { text: word.value, isConstant: isConstant(word), isPath: first !== undefined && paths.has(first) };
}

const wordsOf = ({ name, args }: Command): Word[] =>
  [name ?? [], args].flat().filter((word) => word.type === "Word");

function findUnquoted(words: readonly Word[], { numbers }: Variables): string | undefined {
  const splits = (part: SyntaxNode): boolean =>
    expands(part) &&
    part.type !== "ProcessSubstitution" &&
    part.type !== "ArithmeticExpansion" &&
    !isNumeric(part, numbers);
  const part = words.flatMap(({ parts = [] }) => parts).find(splits);
  return (
    part &&
    `leaves ${part.text.slice(0, 40)} outside double quotes, so its value could become several arguments`
  );
}

function findNamedVariable([name, ...rest]: readonly Argument[]): Argument | undefined {
  const program = name?.text ?? "";
  return rest.find(({ isConstant }, index) => {
    const before = rest[index - 1]?.text ?? "";
    if (isConstant) return false;
    if (TAKES_NAMES.test(program)) return !/^-\w*[dnNtpu]$/.test(before);
    return /^(?:printf|test|\[)$/.test(program) && before === "-v";
  });
}

/** For a command in a script, and for one that is given as a list. */
export function findArgumentFault(argv: readonly Argument[], variables: Variables): string | undefined {
  const [name = "", rest] = [argv[0]?.text, argv.slice(1)];
  if (name === "trap" && rest[0])
    return rest[0].isConstant
      ? findScriptFault(rest[0].text, variables)?.message
      : "gives trap a value as part of its code. Put the handler in single quotes";
  if (findNamedVariable(argv)) return "takes a value for a variable's name, which the shell would evaluate";
  const declares = /^(?:declare|typeset|local)$/.test(name);
  if (name === "let" || (declares && rest.some(({ text }) => /^-\w*[in]/.test(text))))
    return "has the shell evaluate what a variable holds. Use $((…)) on whole numbers";
  if (rest.some(({ text, isConstant }) => !isConstant && /^-(?:-?\$|[\w-]*\{\{)/.test(text)))
    return "makes a value part of an option's name. Pass it as the next argument, or after =";
  // A script that another shell runs gets none of these variables.
  return findCodeFault(argv, (script) => findScriptFault(script, variablesAmong([script], {}))?.message);
}

function faultOfCommand(command: Command, variables: Variables): string | undefined {
  const argv = wordsOf(command).map((word) => toArgument(word, variables));
  const hasConstantInput = command.redirects.some((each) => each.type === "HereDoc" && isConstant(each));
  if (readsCodeFromInput(argv) && !hasConstantInput)
    return "has a program read its code from its input, where a value could become part of it";
  return findUnquoted(wordsOf(command), variables) ?? findArgumentFault(argv, variables);
}

/** What the shell evaluates as arithmetic in this one node. */
function arithmeticOf(node: SyntaxNode): unknown {
  switch (node.type) {
    case "ArithmeticExpansion":
    case "ArithmeticCommand":
      return node.expression;
    case "ArithmeticFor":
      return [node.initialize, node.test, node.update];
    case "TestBinary":
      return COMPARES_NUMBERS.test(node.operator) && [node.left, node.right];
    case "TestUnary":
      return node.operator === "-v" && !isConstant(node.operand) && node.operand;
    case "Assignment":
      return node.index;
    case "ParameterExpansion":
      return [node.index, node.operation?.type === "Slice" && [node.operation.offset, node.operation.length]];
    default:
      return undefined;
  }
}

function faultOfNode(node: SyntaxNode, variables: Variables): string | undefined {
  if (!isNumeric(arithmeticOf(node), variables.numbers))
    return "does arithmetic on what may be text, which the shell would evaluate. Use an integer parameter, [ … ] or awk";
  if (node.type === "ParameterExpansion" && /^\$\{!\w|@P\}$/.test(node.text))
    return `has the shell evaluate a value, in ${node.text.slice(0, 40)}`;
  if (node.type === "ArrayValue") return findUnquoted(node.elements, variables);
  if (node.type === "For") return findUnquoted(node.wordlist ?? [], variables);
  return node.type === "Command" ? faultOfCommand(node, variables) : undefined;
}

function findSyntaxFault(script: string): ScriptFault | undefined {
  try {
    const [error] = nodesOfScript(script).flatMap((node) =>
      node.type === "Script" ? (node.errors ?? []) : [],
    );
    return error && { message: `is not valid shell: ${error.message}`, offset: error.pos };
  } catch (error) {
    if (!(error instanceof LimitExceeded || error instanceof RangeError)) throw error;
    return { message: "is too intricate to be read in full", offset: 0 };
  }
}

export function findScriptFault(script: string, variables: Variables): ScriptFault | undefined {
  const unreadable = findSyntaxFault(script);
  if (unreadable) return unreadable;
  for (const node of nodesOfScript(script)) {
    const message = faultOfNode(node, variables);
    if (message) return { message, offset: node.pos };
  }
  return undefined;
}
