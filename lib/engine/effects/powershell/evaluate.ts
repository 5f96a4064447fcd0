import { DOUBT, hasUnknown, SECRET, STAR, TOKEN, UNKNOWN } from "../marks";
import { homeOf } from "../paths";
import type { Call } from "../shell/call";
import { inSubshell } from "../shell/frame";
import { valuesOf } from "../shell/variables";
import { fromWindowsPath } from "../windows-paths";
import { meaningOf } from "./cmdlets";
import { CHARS_PER_WORD, parseScript, type Part, type Pipeline, type Script, type Word } from "./parse";
import type { Dialect } from "./recognise";
import { Statement, type Values } from "./statement";

const KEYWORD =
  /^(?:if|else(?:if)?|for(?:each)?|while|do|until|switch|try|catch|finally|function|param|return|exit|throw)$/;
const FOR_EACH = /^(?:foreach(?:-object)?|%)$/;
const SAME_VALUE = /^(?:fullname|path|providerpath|pspath|id|value|trim|tostring)$/;
const REDIRECTION = /^[\d*]?>>?(&\d)?$/;

function bareText(word: Word | undefined): string {
  const [part] = word ?? [];
  return part?.kind === "bare" ? part.text.toLowerCase() : "";
}

/** Every branch and block is evaluated once, and a variable that a block sets may also keep its old value. */
class Evaluation {
  private readonly variables = new Map<string, Values>();
  private depth = 0;

  constructor(private readonly call: Call) {}

  script(script: Script): Values {
    return script.flatMap((pipeline) => this.pipeline(pipeline));
  }

  private pipeline(pipeline: Pipeline): Values {
    const [[target = [], operator, ...value] = [], ...rest] = pipeline;
    const variable = target.at(-1);
    if (variable?.kind === "variable" && /^(?:\+?=|in)$/.test(bareText(operator))) {
      const values = this.call.frame.analysis.budget.nested(() => this.pipeline([value, ...rest]));
      this.assign(variable.text, values, bareText(operator));
      return [];
    }
    let piped: Values | undefined;
    for (const words of pipeline) piped = this.redirected(words, piped);
    return piped ?? [];
  }

  private assign(name: string, values: Values, operator: string): void {
    const key = name.toLowerCase();
    if (key.startsWith("env:"))
      return this.call.frame.scope.assign(name.slice(4).toUpperCase(), values, true);
    const keeps = operator === "+=" || (operator === "=" && this.depth > 0);
    const all = [...(keeps ? (this.variables.get(key) ?? []) : []), ...values];
    this.call.frame.analysis.budget.countChars(all.length);
    this.variables.set(key, all);
  }

  private variable(name: string): Values {
    const { frame } = this.call;
    const key = name.toLowerCase();
    // `$HOME` is read-only: assigning to it fails, and the script goes on with the real one.
    if (key === "home" || key === "env:userprofile") return [homeOf(frame.analysis.place)];
    if (key === "pwd" || key === "env:cd") return [this.call.locate(".")];
    if (key === "true" || key === "false" || key === "null") return [key];
    if (key === "pid") return [TOKEN];
    if (key.startsWith("env:")) return valuesOf(name.slice(4).toUpperCase(), frame);
    return this.variables.get(key === "psitem" ? "_" : key) ?? [UNKNOWN];
  }

  private redirected(words: readonly Word[], piped: Values | undefined): Values {
    const kept: Word[] = [];
    let shows = true;
    for (let at = 0; at < words.length; at++) {
      const word = words[at] ?? [];
      const redirection = REDIRECTION.exec(bareText(word));
      if (!redirection) kept.push(word);
      else if (!redirection[1]) {
        shows &&= redirection[0].startsWith("2");
        for (const path of this.word(words[++at] ?? []))
          if (!/^null?$/i.test(path)) this.call.write(fromWindowsPath(path));
      }
    }
    const output = this.command(kept, piped);
    return shows ? output : [];
  }

  private command(words: readonly Word[], piped: Values | undefined): Values {
    const { budget } = this.call.frame.analysis;
    budget.countCommand();
    const name = bareText(words[0]);
    if (piped) this.variables.set("_", piped);
    if (piped && FOR_EACH.test(name)) return this.list(words.slice(1)).flat();
    const condition = /^if (?:not )?exist /.exec(words.slice(0, 4).map(bareText).join(" "))?.[0];
    if (condition) return budget.nested(() => this.command(words.slice(condition.split(" ").length), piped));
    if (KEYWORD.test(name)) {
      return words.slice(1).flatMap((word) => {
        const values = this.word(word);
        return word[0]?.kind === "block" ? values : [];
      });
    }
    if (name === "&" || name === ".") return this.invoke(this.list(words.slice(1)), piped);
    const isProgram =
      /^[^-![\d]/.test(name) || (words[0]?.[0]?.kind === "quoted" && /^[^-+,]/.test(bareText(words[1])));
    const args = this.list(words);
    if (!isProgram) return args.length === 1 ? (args[0] ?? []) : [UNKNOWN];
    const output = this.invoke(args, piped);
    return /^(?:where|\?)/.test(name) ? this.narrowed(output, words) : output;
  }

  /** `Where-Object { $_.Name -eq "bin" }` leaves only those names of a listing. */
  private narrowed(paths: Values, words: readonly Word[]): Values {
    const block = words[1]?.[0];
    const test = block?.kind === "block" ? (block.script[0]?.[0] ?? []) : words.slice(1);
    const names = test.flatMap((word, at) => {
      const subject = test[at - 2]?.at(-1);
      const property = subject && "text" in subject ? subject.text.toLowerCase() : "";
      if (!/^-(?:eq|like|in)$/.test(bareText(test[at - 1])) || !/^(?:name|extension)$/.test(property))
        return [];
      return this.word(word).map((value) => (property === "name" ? value : STAR + value));
    });
    if (names.length === 0) return paths;
    return paths.flatMap((path) => (path.endsWith(STAR) ? this.joined([path.slice(0, -1)], names) : path));
  }

  invoke([[program = ""] = [], ...args]: readonly Values[], piped?: Values): Values {
    const statement = new Statement(this.call, args, piped);
    if (statement.has(/^-whatif$/)) return [];
    const meaning = meaningOf(program.toLowerCase().replace(/\.exe$/, ""), args[0]?.[0]);
    if (meaning) return meaning(statement);
    const { analysis } = this.call.frame;
    if (this.call.words[0] === program) {
      this.call.opaque();
      return [UNKNOWN];
    }
    const frame = inSubshell(this.call.frame, piped?.join("\n") ?? "");
    return [analysis.runProgram([fromWindowsPath(program), ...args.flat()], frame).trimEnd()];
  }

  /** Evaluates words, of which commas make lists and `+` makes one. */
  private list(words: readonly Word[]): Values[] {
    const items: string[][] = [];
    for (const [at, word] of words.entries()) {
      if (/^[,+]$/.test(bareText(word))) continue;
      const values = this.word(word);
      const joiner = bareText(words[at - 1]);
      const last = items.at(-1);
      if (last && joiner === ",") for (const value of values) last.push(value);
      else if (last && joiner === "+") items[items.length - 1] = this.joined(last, values);
      else items.push([...values]);
    }
    return items;
  }

  private word(word: Word): Values {
    let values: Values = [""];
    for (const [at, part] of word.entries()) {
      if (at === 1 && part.kind === "group" && bareText(word).includes("]::"))
        values = this.staticCall(bareText(word), this.part(part));
      else if (part.kind === "member") values = this.member(values, part.text);
      else if (part.kind === "group" && word[at - 1]?.kind === "member") this.part(part);
      else values = this.joined(values, this.part(part));
    }
    return values;
  }

  private staticCall(name: string, args: Values): Values {
    return meaningOf(name)?.(new Statement(this.call, [args], undefined)) ?? [UNKNOWN];
  }

  private member(values: Values, name: string): Values {
    if (name === "delete") for (const path of values) this.call.delete(fromWindowsPath(path), true);
    if (name === "kill" && values.some(hasUnknown)) this.call.can("process.kill");
    if (SAME_VALUE.test(name)) return values;
    return [/^(?:name|basename|length|count)$/.test(name) ? TOKEN : UNKNOWN];
  }

  private part(part: Part): Values {
    if (!("script" in part)) return part.kind === "variable" ? this.variable(part.text) : [part.text];
    const { budget } = this.call.frame.analysis;
    const item = this.variables.get("_");
    this.depth++;
    const values = budget.nested(() => this.script(part.script));
    this.depth--;
    if (item) this.variables.set("_", item);
    return values;
  }

  /** An expression that yields nothing is empty text, so that a path built from it is in doubt. */
  private joined(starts: Values, ends: Values): string[] {
    return starts.flatMap((start) =>
      (ends.length > 0 ? ends : [DOUBT]).map((end) => {
        this.call.frame.analysis.budget.countChars(start.length + end.length + CHARS_PER_WORD);
        return start + end;
      }),
    );
  }
}

/** Records what a script of PowerShell or `cmd` does. Of what it prints, only a secret is passed on. */
export function runWindowsScript(call: Call, source: string, dialect: Dialect): void {
  call.frame = inSubshell(call.frame);
  const { budget, effects } = call.frame.analysis;
  const script = parseScript(source, dialect, budget);
  if (!script) return effects.unknown("unreadable", "run a command whose brackets do not match");
  const output = new Evaluation(call).script(script);
  call.print(output.some((text) => text.includes(SECRET)) ? SECRET : UNKNOWN);
}

/** As `runWindowsScript`, for one command whose words another shell has already split. */
export function runWindowsCommand(call: Call): void {
  new Evaluation(call).invoke(call.words.map((word) => [word]));
}
