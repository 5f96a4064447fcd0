import { asPattern, STAR, UNKNOWN } from "../marks";
import { anchor, expandTilde } from "../paths";
import type { Token } from "./tokens";

/** How far one expression is followed, which keeps the scan linear. */
const LONGEST_EXPRESSION = 200;
const DEEPEST_CALL = 6;
const LONGEST_VALUE = 100_000;

export interface Known {
  home: string;
  variables: Map<string, string>;
}

export function lastName(dotted: string): string {
  return dotted.slice(Math.max(dotted.lastIndexOf("."), dotted.lastIndexOf(":")) + 1);
}

const isSymbol = (token: Token | undefined, symbols: string): boolean =>
  token?.kind === "symbol" && symbols.includes(token.text);

/** The comma-separated expressions from `start` up to the closing bracket or the end of the statement. */
export function readList(
  tokens: readonly Token[],
  start: number,
  bracketed: boolean,
): { items: Token[][]; end: number } {
  const items: Token[][] = [[]];
  let depth = 0;
  let end = start;
  for (; end < start + LONGEST_EXPRESSION; end++) {
    const token = tokens[end];
    if (!token || (depth === 0 && isSymbol(token, bracketed ? ")]}" : ")]};\n"))) break;
    if (isSymbol(token, "([{")) depth++;
    else if (isSymbol(token, ")]}")) depth--;
    if (depth === 0 && isSymbol(token, ",")) items.push([]);
    else if (!isSymbol(token, "\n")) items.at(-1)?.push(token);
  }
  return { items: items.filter((item) => item.length > 0), end };
}

/** The text or path that an expression stands for: literals, variables, `+`, `/` and the usual path functions. */
export function valueOf(expression: readonly Token[], known: Known, depth = 0): string {
  if (depth > DEEPEST_CALL) return UNKNOWN;
  let value = "";
  let joiner = "+";
  for (let at = 0; at < expression.length; at++) {
    const token = expression[at];
    if (!token) break;
    if (token.kind === "symbol") {
      if (token.text !== "+" && token.text !== "/") return UNKNOWN;
      joiner = token.text;
      continue;
    }
    let term = token.kind === "string" ? token.text : variableValue(token.text, known);
    if (token.kind === "name" && isSymbol(expression[at + 1], "([")) {
      const { items, end } = readList(expression, at + 2, true);
      term = resultOf(
        token.text,
        items.map((item) => valueOf(item, known, depth + 1)),
        known,
      );
      at = end;
    }
    value = joiner === "/" ? anchor(term, value) : value + term;
    if (value.length > LONGEST_VALUE) return UNKNOWN;
  }
  return value;
}

function variableValue(name: string, { home, variables }: Known): string {
  if (name === "__dirname") return ".";
  return name === "process.env.HOME" || name === "Dir.home" ? home : (variables.get(name) ?? UNKNOWN);
}

function resultOf(callee: string, args: string[], { home }: Known): string {
  const [first = UNKNOWN] = args;
  switch (lastName(callee)) {
    case "Path":
    case "join":
    case "resolve":
    case "abspath":
    case "str":
      return args.length === 0 ? "." : args.reduce((folder, name) => anchor(name, folder));
    case "expanduser":
    case "expand_path":
      return expandTilde(first, home);
    case "home":
    case "homedir":
      return home;
    case "environ":
    case "getenv":
    case "ENV":
      return first === "HOME" ? home : UNKNOWN;
    // A loop over these gives its variable each match or name in turn.
    case "glob":
    case "iglob":
    case "globSync":
      return /^(?:glob\.|fs\.|Dir\.)?\w+$/.test(callee) ? asPattern(first) : UNKNOWN;
    case "listdir":
      return args.length === 0 || first === "." ? UNKNOWN : STAR;
    case "cwd":
    case "getcwd":
      return ".";
    case "tmpdir":
    case "gettempdir":
      return "/tmp";
    case "TemporaryDirectory":
    case "mkdtemp":
    case "mkdtempSync":
    case "mktmpdir":
      return "/tmp/tmp.XXXXXXXXXX";
    default:
      return UNKNOWN;
  }
}
