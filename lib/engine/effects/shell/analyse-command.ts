import type { Place } from "../effect";
import type { EffectList } from "../effect-list";
import { SECRET, withoutForgedMarks } from "../marks";
import { homeOf, normalise, placedPath } from "../paths";
import { runWindowsScript } from "../powershell/evaluate";
import { dialectOf } from "../powershell/recognise";
import { isOnWindows, windowsFolders } from "../windows-paths";
import { Call } from "./call";
import { evaluateScript } from "./evaluate";
import type { Analysis, Frame } from "./frame";
import { assertWithin, Budget } from "./limits";
import { parseWithinLimits } from "./parse";
import { knowsProgram, runProgram } from "./run-program";
import { Scope } from "./scope";

/** Adds the effects of a shell command. Throws `LimitExceeded` when it is too much to evaluate. */
export function analyseCommand(
  { command, cwd }: { command: string; cwd?: string | undefined },
  place: Place,
  effects: EffectList,
): void {
  assertWithin("commandChars", command.length);
  const analysis: Analysis = {
    place,
    effects,
    budget: new Budget(),
    functions: new Map(),
    callStack: [],
    contents: new Map(),
    createdFolders: new Set(),
    testedFiles: new Set(),
    repositories: new Set(),
    links: new Map(),
    traps: [],
    runSource,
    runScript: evaluateScript,
    runProgram,
    knowsProgram,
  };
  const folder = cwd === undefined ? normalise(place.workspace) : placedPath(withoutForgedMarks(cwd), place);
  const scope = new Scope([folder]);
  if (isOnWindows(place))
    for (const [name, path] of Object.entries(windowsFolders(homeOf(place))))
      scope.assign(name, [path], true);
  const output = runInItsShell(withoutForgedMarks(command), { analysis, scope, stdin: "" });
  for (const { handler, frame } of analysis.traps) runSource(handler, frame);
  if (output.includes(SECRET)) effects.capability("secret.read", "environment variables");
}

function runInItsShell(source: string, frame: Frame): string {
  const dialect = dialectOf(source, frame.analysis.place);
  if (dialect === undefined) return runSource(source, frame);
  const call = new Call(dialect, [], frame);
  runWindowsScript(call, source, dialect);
  return call.output ?? "";
}

function runSource(source: string, frame: Frame): string {
  return evaluateScript(parseWithinLimits(source, frame.analysis.budget), frame);
}
