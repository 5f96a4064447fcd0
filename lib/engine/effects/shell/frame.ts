import type { Command, Function as FunctionNode, ParsedScript } from "unbash";
import type { Place } from "../effect";
import type { EffectList } from "../effect-list";
import type { Budget } from "./limits";
import type { Scope, Variable } from "./scope";

export type FunctionBody = FunctionNode["body"];

/** What the whole analysis of one command shares. Each way of running something returns what it would print. */
export interface Analysis {
  readonly place: Place;
  readonly effects: EffectList;
  readonly budget: Budget;
  /** Every definition of each function, oldest first. */
  readonly functions: Map<string, Set<FunctionBody>>;
  /** The functions now being evaluated. */
  readonly callStack: string[];
  /** What the command has itself put into files, so that running one of them can be followed. */
  readonly contents: Map<string, string>;
  readonly createdFolders: Set<string>;
  /** Files whose existence the command has tested, as it does before it supplies a missing one. */
  readonly testedFiles: Set<string>;
  /** Repositories that the command has itself cloned, or started in a folder that it made. */
  readonly repositories: Set<string>;
  /** The links that the command has itself made, which nobody else can resolve yet. */
  readonly links: Map<string, string>;
  /** Handlers wait until the end, when the variables that they use have been set. */
  readonly traps: { handler: string; frame: Frame }[];
  runSource(source: string, frame: Frame): string;
  runScript(script: ParsedScript | undefined, frame: Frame): string;
  runProgram(words: readonly string[], frame: Frame): string;
  knowsProgram(name: string): boolean;
}

/** A folder of this machine that a container can change, by its absolute path on either side. */
export interface Mount {
  inside: string;
  outside: string;
  /** `outside` is the name of a volume, and not a path. */
  isVolume?: true;
}

/** A place whose files are not this machine's. A `disposable` one is a container made for the command. */
export interface Elsewhere {
  kind: "host" | "container" | "disposable";
  name: string;
  mounts?: readonly Mount[];
}

/** The surroundings of one command. */
export interface Frame {
  readonly analysis: Analysis;
  readonly scope: Scope;
  /** Empty when nothing is piped or redirected in. */
  readonly stdin: string;
  /** As it was written, for what its words no longer say once they are expanded. */
  readonly command?: Command;
  readonly elsewhere?: Elsewhere | undefined;
  /** The program shows nothing of what it reads. */
  readonly discreet?: true;
  /** Inside a function: what its `local` variables hide, and the state at each `return`. */
  readonly function?: { hidden: Map<string, Variable | undefined>; returns: Scope[] } | undefined;
  /** Inside a loop: the state at each `break` and `continue`. */
  readonly loop?: { breaks: Scope[]; continues: Scope[] } | undefined;
}

export function inSubshell(frame: Frame, stdin = frame.stdin): Frame {
  return { ...frame, scope: frame.scope.fork(), stdin, function: undefined, loop: undefined };
}

/** One of several ways that the same shell could go. */
export function branchOf(frame: Frame, from: Scope = frame.scope): Frame {
  return { ...frame, scope: from.fork() };
}
