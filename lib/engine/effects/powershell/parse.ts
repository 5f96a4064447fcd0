import type { Budget } from "../shell/limits";
import type { Dialect } from "./recognise";

export type Part =
  | { kind: "bare" | "quoted" | "variable" | "member"; text: string }
  | { kind: "group" | "block"; script: Script };
export type Word = Part[];
export type Pipeline = Word[][];
export type Script = Pipeline[];

const SYNTAX = {
  powershell: {
    space: /(?:[^\S\n]|`\r?\n|<#[^]*?(?:#>|$)|#[^\n]*)+/y,
    separator: /&&|\|\||[;\n]/y,
    variable: /\$(?:\{([^}]{1,200})\}|((?:env:|script:|global:)?\w+|\?))/iy,
    bare: /`[^]|[^\s;|&(){},"'$`>]+|[$`]/y,
    inQuotes: /`[^]|""|[^"$`]+|[$`]/y,
  },
  cmd: {
    space: /(?:[^\S\n]|\^\r?\n)+/y,
    separator: /&&?|\|\||[;\n]/y,
    variable: /%(\w{1,200})%|%%?([a-z])\b/iy,
    bare: /\^[^]|[^\s;|&(),"%^>]+|[%^]/y,
    inQuotes: /[^"%]+|%/y,
  },
} as const;

/** What handling one word counts for in the budget. */
export const CHARS_PER_WORD = 100;

const OPERATOR = /[\d*]?>>?(?:&\d)?|[,&]|\+?=(?!=)/y;
const HERE_STRING = /@(['"])\r?\n([^]*?)(?:\r?\n\1@|$)/y;
const SINGLE_QUOTED = /'([^']*(?:''[^']*)*)'?/y;
const MEMBER = /\.([a-z]\w*)/iy;

/**
 * Reads as much of PowerShell or `cmd` as tells commands from text. Keywords and operators stay plain words.
 * Undefined when brackets do not match.
 */
export function parseScript(source: string, dialect: Dialect, budget: Budget): Script | undefined {
  budget.countChars(source.length);
  const syntax = SYNTAX[dialect];
  const isPowerShell = dialect === "powershell";
  let at = 0;

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    if (match) at = pattern.lastIndex;
    return match;
  }

  function script(closer?: string): Script {
    let command: Word[] = [];
    let pipeline: Pipeline = [command];
    const pipelines: Script = [pipeline];
    for (take(syntax.space); source[at] !== closer; take(syntax.space)) {
      if (take(syntax.separator)) pipelines.push((pipeline = [(command = [])]));
      else if (take(/\|\s*/y)) pipeline.push((command = []));
      else command.push(word());
    }
    at++;
    return pipelines.filter(([first]) => first?.length);
  }

  function nested(kind: "group" | "block"): Part {
    return { kind, script: budget.nested(() => script(kind === "group" ? ")" : "}")) };
  }

  function variable(): Part | undefined {
    const match = take(syntax.variable);
    if (!match) return undefined;
    return { kind: "variable", text: (isPowerShell ? "" : "env:") + (match[1] ?? match[2] ?? "") };
  }

  function quoted(): Part[] {
    const parts: Part[] = [{ kind: "quoted", text: "" }];
    for (;;) {
      const part = isPowerShell && take(/\$\(/y) ? nested("group") : variable();
      const text = part ? "" : take(syntax.inQuotes)?.[0];
      if (text === undefined) break;
      parts.push(part ?? { kind: "quoted", text: isPowerShell ? text.replace(/^[`"]/, "") : text });
    }
    at = Math.min(at + 1, source.length);
    return parts;
  }

  function word(): Word {
    budget.countChars(CHARS_PER_WORD);
    const operator = take(OPERATOR)?.[0];
    if (operator) return [{ kind: "bare", text: operator }];
    if (isPowerShell) {
      // A word that opens with a quote ends with it, whatever follows.
      const text = take(HERE_STRING)?.[2] ?? take(SINGLE_QUOTED)?.[1];
      if (text !== undefined) return [{ kind: "quoted", text }];
      if (take(/"/y)) return quoted();
      if (take(/@?\{/y)) return [nested("block")];
    }
    const parts: Word = [];
    for (let more = nextParts(parts); more; more = nextParts(parts))
      for (const part of more) parts.push(part);
    if (parts.length === 0) throw new SyntaxError("brackets do not match");
    return parts;
  }

  function nextParts(before: Word): Part[] | undefined {
    const last = before.at(-1);
    if (isPowerShell && last && last.kind !== "bare" && last.kind !== "quoted") {
      if (source[at] === "=" || source.startsWith("+=", at)) return undefined;
      const member = take(MEMBER)?.[1];
      if (member) return [{ kind: "member", text: member.toLowerCase() }];
    }
    // `if(…)` is a keyword and its condition, where `::Delete(…)` is one call.
    if (last?.kind === "bare" && /^[a-z]+$/i.test(last.text) && source[at] === "(") return undefined;
    if (take(/[$@]?\(/y)) return [nested("group")];
    if (take(/"/y)) return quoted();
    const literal = isPowerShell ? take(SINGLE_QUOTED)?.[1] : undefined;
    if (literal !== undefined) return [{ kind: "quoted", text: literal }];
    const named = variable();
    if (named) return [named];
    const text = take(syntax.bare)?.[0];
    return text === undefined ? undefined : [{ kind: "bare", text: text.replace(/^[`^]/, "") }];
  }

  try {
    return script();
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
