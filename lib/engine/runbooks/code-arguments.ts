// Which arguments of a command are code, and so must be constant.
import { posix } from "node:path";

export interface Argument {
  /** As it was written, without its quotes. */
  text: string;
  isConstant: boolean;
  /** It starts with a parameter of the type `path`. */
  isPath: boolean;
}

/** Says what is wrong with a script that another is to run, if anything. */
type ScriptChecker = (script: string) => string | undefined;

const names = (list: string): RegExp => new RegExp(`^(?:${list.replaceAll(" ", "|")})$`);

const SHELL = names("sh bash rbash dash zsh ksh mksh ash fish csh tcsh");
/** These join their arguments into text for a shell. */
const JOINS = names(
  "eval ssh su runuser sg watch script parallel at batch alias let tmux screen expect pwsh",
);
/** By program: the options whose value is code. */
const CODE_OPTIONS: [RegExp, RegExp][] = [
  [names("python[\\d.]* pypy3?"), /^-[A-Za-z]*[cm]/],
  [names("node nodejs bun deno"), /^(?:-p?e|-p|--eval|--print|eval)(?:$|=)/],
  [names("perl ruby lua luajit Rscript osascript"), /^-[A-Za-z]*[eEM]/],
  [names("php"), /^-[rBRE]/],
  [names("psql flock npx"), /^(?:-[A-Za-z]*c|--command|--call)/],
  [names("mysql mariadb mongo mongosh"), /^(?:-[A-Za-z]*e|--execute|--eval)/],
  [names("env"), /^(?:-[A-Za-z]*S|--split-string)/],
  [names("tar"), /^(?:-I|--to-command|--use-compress-program|--checkpoint-action)/],
  [names("rsync"), /^(?:-e|--rsh|--rsync-path)/],
  [names("git"), /^-c$/],
];
/** By program whose first operand is code: its options that take data, and how many arguments each takes. */
const CODE_FIRST: [RegExp, Record<string, number>][] = [
  [names("awk gawk mawk nawk"), { "-v": 1, "-F": 1 }],
  [names("sed"), {}],
  [names("jq"), { "--arg": 2, "--argjson": 2, "--rawfile": 2, "--slurpfile": 2 }],
];
/** These run an operand of theirs as a program. */
const WRAPPER = names(
  "sudo doas env exec command builtin nohup setsid nice ionice stdbuf timeout xargs time",
);
const WRAPPER_TAKES_DATA = /^(?:-[ugnpkscC]|--user|--group|--chdir)$/;
/** These run none of their operands. */
const RUNS_NOTHING = names("echo printf grep test \\[ type systemctl journalctl pgrep apt-get dnf cat ls");

const asCode = (program: string): string =>
  `gives ${program} a value as part of its code. Keep the code constant, and pass the value to it as an argument`;

function faultOfShell(program: string, rest: readonly Argument[], check: ScriptChecker): string | undefined {
  const isOption = ({ text }: Argument, index: number): boolean =>
    /^[-+]/.test(text) || /^[-+]\w*[oO]$/.test(rest[index - 1]?.text ?? "");
  const at = rest.findIndex((argument, index) => !isOption(argument, index));
  const [options, operand] = [at < 0 ? rest : rest.slice(0, at), rest[at]];
  const has = (letter: string): boolean =>
    options.some(({ text }) => /^-\w+$/.test(text) && text.includes(letter));
  if (options.some(({ isConstant }) => !isConstant)) return asCode(program);
  if (options.some(({ text }) => text === "--version")) return undefined;
  if (!operand || has("s") || /^\/(?:dev|proc)\//.test(operand.text))
    return `has ${program} read its commands from its input, where a value could become one`;
  if (!has("c")) return operand.isConstant || operand.isPath ? undefined : asCode(program);
  return operand.isConstant ? check(operand.text) : asCode(program);
}

function hasVariableCode(program: string, rest: readonly Argument[]): boolean {
  if (JOINS.test(program)) return rest.some(({ isConstant }) => !isConstant);
  if (program === "sqlite3") return rest.some(({ isConstant, isPath }) => !isConstant && !isPath);
  const option = CODE_OPTIONS.find(([pattern]) => pattern.test(program))?.[1];
  if (option)
    return rest.some(({ text, isConstant }, index) => {
      const before = rest[index - 1]?.text ?? "";
      return !isConstant && (option.test(text) || (option.test(before) && !before.includes("=")));
    });
  const data = CODE_FIRST.find(([pattern]) => pattern.test(program))?.[1];
  let hasCode = false;
  for (let index = 0; data && index < rest.length; index++) {
    const { text, isConstant } = rest[index] as Argument;
    const followsOption = /^(?:-\w*e|--expression|--source)$/.test(rest[index - 1]?.text ?? "");
    if (Object.hasOwn(data, text)) index += data[text] ?? 0;
    else if (!isConstant && (!hasCode || followsOption || text.startsWith("-"))) return true;
    else hasCode ||= !text.startsWith("-");
  }
  return false;
}

/** The argument that names the program which is really run. */
function programAmong(argv: readonly Argument[]): Argument | undefined {
  return argv.find(({ text, isConstant }, index) => {
    const before = argv[index - 1]?.text ?? "";
    if (isConstant && WRAPPER.test(posix.basename(text))) return false;
    const isData =
      /^(?:-|\w+=|\d+[smh]?$)/.test(text) || before === "timeout" || WRAPPER_TAKES_DATA.test(before);
    return index === 0 || !isData;
  });
}

/** Completes "This …". Any program may run another, as `sudo` and `find` do, so each argument is tried as one. */
export function findCodeFault(argv: readonly Argument[], check: ScriptChecker): string | undefined {
  const head = programAmong(argv);
  if (!head || (head.isConstant && RUNS_NOTHING.test(head.text))) return undefined;
  if (!head.isConstant && !head.isPath)
    return "runs a value as a program, which only a parameter of the type path may be";
  for (const [index, argument] of argv.entries()) {
    const [program, rest] = [posix.basename(argument.text), argv.slice(index + 1)];
    const mayBeShell = !argument.isConstant && argument === head && /^-\w*c$/.test(rest[0]?.text ?? "");
    const isSourced = argument === head && /^(?:source|\.)$/.test(argument.text);
    const isFilledIn = argv.slice(0, index).some(({ text }) => /^(?:-I|-i$|--replace|-exec|-ok)/.test(text));
    if (SHELL.test(program) && isFilledIn && rest.some(({ text }) => /.\{\}|\{\}./.test(text)))
      return asCode(program);
    if (program === "eval" && argument === head) return "uses eval, which runs text as commands";
    if (SHELL.test(program) || mayBeShell || isSourced) {
      const fault = faultOfShell(program, rest, check);
      if (fault) return fault;
    } else if (argument.isConstant && hasVariableCode(program, rest)) return asCode(program);
  }
  return undefined;
}

/** Whether it would take code from a pipe or a here-document. */
export function readsCodeFromInput(argv: readonly Argument[]): boolean {
  const head = programAmong(argv);
  const interprets = names("python[\\d.]* node nodejs perl ruby php lua ssh su at batch crontab");
  if (!head || !interprets.test(posix.basename(head.text))) return false;
  const rest = argv.slice(argv.indexOf(head) + 1);
  if (rest.some(({ text }) => /^(?:--version|-[vV])$/.test(text))) return false;
  const operands = rest.filter(({ text }) => !text.startsWith("-"));
  return (
    rest.some(({ text }) => text === "-") || operands.length <= (/^(?:ssh|su|at)$/.test(head.text) ? 1 : 0)
  );
}
