import { derivedFrom, likelyValue } from "../marks";
import { PROGRAMS } from "../programs";
import { opaque, words as split, type Behaviour, type Command } from "../programs/program";
import { runUnknownProgram } from "../programs/unknown-program";
import { Call } from "./call";
import type { Frame } from "./frame";
import { parseArguments, type Grammar, type ParsedArguments } from "./options";
import { writtenContent } from "./touch";

/** A `Command`, prepared for look-up. */
interface Entry {
  command: Command;
  grammar: Grammar;
  /** For the words up to the subcommand. */
  leadingGrammar: Grammar;
  subcommands: Map<string, Entry> | undefined;
}

function prepare(definition: Command | Behaviour, inherited?: Grammar): Entry {
  const command = typeof definition === "function" ? { does: definition } : definition;
  const grammar: Grammar = {
    valued: new Set([...(inherited?.valued ?? []), ...split(command.valued ?? "")]),
    attached: new Set(split(command.attached ?? "")),
    wholeWords: command.wholeWords ?? inherited?.wholeWords ?? false,
    stopsAtOperand: command.stopsAtOperand ?? false,
  };
  const subcommands = Object.entries(command.subcommands ?? {}).flatMap(([names, subcommand]) => {
    const entry = prepare(subcommand, command.keepsOptionsApart ? undefined : grammar);
    return split(names).map((name) => [name, entry] as const);
  });
  return {
    command,
    grammar,
    leadingGrammar: { ...grammar, stopsAtOperand: true },
    subcommands: command.subcommands && new Map(subcommands),
  };
}

const ENTRIES = new Map(
  PROGRAMS.flatMap((program) => {
    const entry = { ...prepare(program), abbreviates: program.abbreviates ?? false };
    return split(program.names).map((name) => [name, entry] as const);
  }),
);

export function knowsProgram(name: string): boolean {
  return ENTRIES.has(name);
}

/** `/usr/bin/python3.12` is `python`, and `mkfs.ext4` is `mkfs`. File systems may ignore case. */
function programName(word: string): string {
  if (ENTRIES.has(word)) return word;
  const name = likelyValue(word.slice(word.lastIndexOf("/") + 1))
    .toLowerCase()
    .replace(/\.(?:exe|cmd)$/, "");
  return /^(?:(?:python|pypy|pip|php|ruby|perl)(?=[\d.]+$)|mkfs(?=\.))/.exec(name)?.[0] ?? name;
}

/** Records what the program named by `words[0]` does, and returns what it would print. */
export function runProgram(words: readonly string[], frame: Frame): string {
  const { budget } = frame.analysis;
  budget.countCommand();
  budget.countChars(words.reduce((total, word) => total + word.length + 1, frame.stdin.length));
  const [program = "", ...args] = words;
  const call = new Call(programName(program), words, frame);
  const entry = ENTRIES.get(call.name);
  const content = program.includes("/") ? writtenContent(frame, program) : undefined;
  budget.nested(() => {
    if (!entry || content !== undefined) return runUnknownProgram(call, content);
    call.abbreviates = entry.abbreviates;
    dispatch(entry, args, call, true);
  });
  return call.output ?? derivedFrom(frame.stdin);
}

function dispatch(entry: Entry, args: readonly string[], call: Call, keepsOptions: boolean): void {
  // After the program's own name, `-h` may as well mean a host or "halt".
  const asksForHelp =
    args[0] === "--help" || args[0] === "--version" || (args[0] === "-h" && call.subcommands.length > 0);
  if (args.length === 1 && asksForHelp) return;
  const { command } = entry;
  const found = findSubcommand(entry, args);
  const isCertain = found !== undefined && !found.isGuess;
  call.enter(args, isCertain ? found.leading : parseArguments(args, entry.grammar), keepsOptions);
  command.before?.(call);
  if (!isCertain) (command.does ?? opaque)(call);
  if (!found) return;
  call.subcommands.push(found.name);
  dispatch(found.entry, found.leading.operands.slice(1), call, !command.keepsOptionsApart);
}

interface Subcommand {
  name: string;
  entry: Entry;
  leading: ParsedArguments;
  /** A word before it was taken for the value of an unfamiliar option, or for a toolchain (`cargo +nightly`). */
  isGuess: boolean;
}

const MOST_GUESSES = 4;

function findSubcommand(
  { subcommands, leadingGrammar }: Entry,
  args: readonly string[],
): Subcommand | undefined {
  let rest = args;
  for (let guesses = 0; subcommands && guesses <= MOST_GUESSES; guesses++) {
    const leading = parseArguments(rest, leadingGrammar);
    const name = likelyValue(leading.operands[0] ?? "");
    const entry = subcommands.get(name);
    if (entry) return { name, entry, leading, isGuess: guesses > 0 };
    const option = leading.options.at(-1);
    const mayBeValue = option !== undefined && option.value === undefined && leading.dashesAt === undefined;
    if (!mayBeValue && !name.startsWith("+")) break;
    rest = leading.operands.slice(1);
  }
  return undefined;
}
