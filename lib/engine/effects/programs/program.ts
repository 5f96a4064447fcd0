import type { CapabilityName } from "../capabilities";
import type { Alteration } from "../effect";
import type { Call } from "../shell/call";

/** Says what one run of a program does, through the methods of `Call`. */
export type Behaviour = (call: Call) => void;

/** A program, or one of its subcommands. Lists of names and options are separated by spaces. */
export interface Command {
  /** The options that take a value. Subcommands inherit them. */
  valued?: string;
  /** Short options whose value, if any, is attached (`sed -i.bak`). */
  attached?: string;
  /** `-name` is one option, not four. Subcommands inherit this. */
  wholeWords?: true;
  /** The first operand ends the options, as for a program that runs another. */
  stopsAtOperand?: true;
  /** Options before the subcommand mean nothing after it, as with git. */
  keepsOptionsApart?: true;
  /** Runs first, whichever subcommand follows. */
  before?: Behaviour;
  subcommands?: Record<string, Command | Behaviour>;
  /** Runs when no subcommand matches. Without it, the program is opaque. */
  does?: Behaviour;
}

export interface Program extends Command {
  names: string;
  /** It takes `--rec` for `--recursive`. */
  abbreviates?: true;
  /** Commands, each with all of its effects in the notation of `testing/summarise.ts`. A test runs every one. */
  examples: Record<string, string>;
}

export function words(list: string): string[] {
  return list.split(/\s+/).filter(Boolean);
}

export const nothing: Behaviour = () => undefined;

export const opaque: Behaviour = (call) => call.opaque();

export function all(...behaviours: Behaviour[]): Behaviour {
  return (call) => behaviours.forEach((behaviour) => behaviour(call));
}

/** Chooses by whether any of the options was given. */
export function when(options: string, given: Behaviour, otherwise: Behaviour = nothing): Behaviour {
  const names = words(options);
  return (call) => (call.has(...names) ? given : otherwise)(call);
}

/** Chooses by whether any operand is one of these words. */
export function whenOperand(operands: string, given: Behaviour, otherwise: Behaviour = nothing): Behaviour {
  const names = new Set(words(operands));
  return (call) => (call.operands.some((operand) => names.has(operand)) ? given : otherwise)(call);
}

export function can(name: CapabilityName, target?: string): Behaviour {
  return (call) => call.can(name, target);
}

export function alters(what: Alteration): Behaviour {
  return (call) => call.alter(what);
}

/** The capability, with the first operand as its target. */
export function canOnFirst(name: CapabilityName): Behaviour {
  return (call) => call.can(name, call.operands[0]);
}

/** The capability, once for each operand. */
export function canOnEach(name: CapabilityName): Behaviour {
  return (call) => {
    for (const target of call.operands.length > 0 ? call.operands : [undefined]) call.can(name, target);
  };
}

export const readsOperands: Behaviour = (call) => call.operands.forEach((path) => call.read(path));

export const writesOperands: Behaviour = (call) => call.operands.forEach((path) => call.write(path));

export function readsValuesOf(options: string): Behaviour {
  const names = words(options);
  return (call) => call.values(...names).forEach((path) => call.read(path));
}

export function writesValuesOf(options: string): Behaviour {
  const names = words(options);
  return (call) => call.values(...names).forEach((path) => call.write(path));
}

export function worksInValueOf(options: string): Behaviour {
  const names = words(options);
  return (call) => call.values(...names).forEach((folder) => call.workIn(folder));
}

export function prints(text: string): Behaviour {
  return (call) => call.print(text);
}

/** Runs the operands as a command, after the first `skip` of them. */
export function runsOperands(skip = 0): Behaviour {
  return (call) => call.run(call.operands.slice(call.operands[skip] === "--" ? skip + 1 : skip));
}

/**
 * For a tool with many commands of which few matter. A key lists phrases, separated by commas, and the first phrase
 * whose words are all among the operands and options decides. A rehearsal or a request for help matches none.
 */
export function byPhrase(table: Record<string, Behaviour>, otherwise: Behaviour = opaque): Behaviour {
  const rows = Object.entries(table).flatMap(([phrases, behaviour]) =>
    phrases.split(",").map((phrase) => ({ phrase: words(phrase), behaviour })),
  );
  return (call) => {
    if (call.has("--help", "--dry-run", "--pretend") || call.operands[0] === "help") return call.opaque();
    const operands = new Set(call.operands);
    const isGiven = (word: string): boolean => (word.startsWith("-") ? call.has(word) : operands.has(word));
    (rows.find(({ phrase }) => phrase.every(isGiven))?.behaviour ?? otherwise)(call);
  };
}

/** Runs another program with this one's arguments, after `leading`. */
export function standsFor(...leading: string[]): Behaviour {
  return (call) => call.run([...leading, ...call.args]);
}
