import { asPattern } from "../marks";
import { expandTilde, homeOf } from "../paths";
import type { Call } from "../shell/call";
import { fromWindowsPath } from "../windows-paths";

/** What an expression or a pipeline yields. A file stands as its path. */
export type Values = readonly string[];

const VALUED =
  /^-(?:(?:literal|file|child|destination)?path|destination|filter|include|exclude|erroraction|ea|warningaction|(?:item)?type|value|name|newname|encoding|pattern|depth|totalcount|tail|head|first|last|context|method|uri|body|headers|contenttype|(?:out|in)file|timeoutsec|query|id|argumentlist|workingdirectory|windowstyle|scope|(?:expand)?property|foregroundcolor|target)$/;
const SWITCH = /^-[a-z]|^\/(?:[a-z?]{1,8}(?::.*)?|[a-z](?:\/[a-z])+)$/;
const ROOT_FOLDER = /^\/(?:tmp|etc|usr|var|opt|srv|home|root|mnt|data)$/;

/** One command of PowerShell or `cmd`, with its arguments evaluated. Names of options are in lower case. */
export class Statement {
  readonly operands: Values[] = [];
  private readonly options = new Map<string, Values>();

  constructor(
    readonly call: Call,
    args: readonly Values[],
    readonly piped: Values | undefined,
  ) {
    for (let at = 0; at < args.length; at++) {
      const values = args[at] ?? [];
      const name = values[0]?.toLowerCase() ?? "";
      if (!SWITCH.test(name) || ROOT_FOLDER.test(name)) this.operands.push(values);
      else if (!name.endsWith(":false")) this.options.set(name, VALUED.test(name) ? (args[++at] ?? []) : []);
    }
  }

  option(pattern: RegExp): Values | undefined {
    this.call.frame.analysis.budget.countChars(this.options.size * 10);
    return [...this.options].find(([name]) => pattern.test(name))?.[1];
  }

  has(pattern: RegExp): boolean {
    return this.option(pattern) !== undefined;
  }

  /** What it acts on: `-Path`, the operand at `position`, or what is piped in. */
  paths(position = 0): string[] {
    return this.toPaths(
      this.option(/^-(?:literal|file)?path$/) ?? this.operands[position] ?? this.piped ?? [],
    );
  }

  /** The operand that follows the path, wherever the path came from. */
  second(): Values | undefined {
    return this.operands[this.piped || this.has(/^-(?:literal)?path$/) ? 0 : 1];
  }

  toPaths(values: Values): string[] {
    const home = homeOf(this.call.frame.analysis.place);
    return values.map((value) => asPattern(expandTilde(fromWindowsPath(value), home)));
  }
}
