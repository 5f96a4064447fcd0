import type { Function as FunctionNode, ParsedScript } from "unbash";
import type { Place } from "../effect";
import type { EffectList } from "../effect-list";
import type { Budget } from "./limits";
import type { Scope, Variable } from "./scope";

/** What the whole analysis of one command shares. Each way of running something returns what it would print. */
export interface Analysis {
  readonly place: Place;
  readonly effects: EffectList;
  readonly budget: Budget;
  readonly functions: Map<string, FunctionNode["body"]>;
  /** The functions now being evaluated. */
  readonly callStack: string[];
  /** What the command has itself put into files, so that running one of them can be followed. */
  readonly contents: Map<string, string>;
  readonly createdFolders: Set<string>;
  /** The links that the command has itself made, which nobody else can resolve yet. */
  readonly links: Map<string, string>;
  /** Handlers wait until the end, when the variables that they use have been set. */
  readonly traps: { handler: string; frame: Frame }[];
  runSource(source: string, frame: Frame): string;
  runScript(script: ParsedScript | undefined, frame: Frame): string;
  runProgram(words: readonly string[], frame: Frame): string;
  knowsProgram(name: string): boolean;
}

/** A place whose files are not this machine's. A `disposable` one is a container made for the command. */
export interface Elsewhere {
  kind: "host" | "container" | "disposable";
  name: string;
}

/** The surroundings of one command. */
export interface Frame {
  readonly analysis: Analysis;
  readonly scope: Scope;
  /** Empty when nothing is piped or redirected in. */
  readonly stdin: string;
  readonly elsewhere?: Elsewhere | undefined;
  /** Inside a function: what its `local` variables hide. */
  readonly hidden?: Map<string, Variable | undefined> | undefined;
}

export function inSubshell(frame: Frame, stdin = frame.stdin): Frame {
  return { ...frame, scope: frame.scope.fork(), stdin, hidden: undefined };
}
