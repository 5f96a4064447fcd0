import type { Command } from "unbash";
import { UNKNOWN } from "../marks";
import { branchOf, type Frame } from "./frame";
import type { Variable } from "./scope";
import { referencedNames } from "./syntax";

/** Variables that would take a command past this many readings stay unknown. */
const MOST_READINGS = 16;

type Reading = readonly (readonly [name: string, variable: Variable])[];

/** Evaluates a command once for each value that earlier branches may have left in the variables it uses. */
export function withEachCandidate(
  command: Command,
  frame: Frame,
  evaluate: (frame: Frame) => string,
): string {
  const readings = readingsOf(command, frame);
  if (readings.length === 1) return evaluate(frame);
  const runs = readings.map((reading, at) => ({ reading, branch: at === 0 ? frame : branchOf(frame) }));
  const outputs = runs.map(({ reading, branch }) => {
    frame.analysis.budget.countChars(command.end - command.pos);
    for (const [name, variable] of reading) branch.scope.put(name, variable);
    return evaluate(branch);
  });
  for (const { branch } of runs.slice(1)) frame.scope.join(branch.scope);
  const [output = ""] = outputs;
  return outputs.every((other) => other === output) ? output : UNKNOWN;
}

function readingsOf(command: Command, { scope }: Frame): Reading[] {
  let readings: Reading[] = [[]];
  for (const name of referencedNames(command)) {
    const variable = scope.get(name);
    if (!variable?.candidates || readings.length * variable.candidates.length > MOST_READINGS) continue;
    const pinned = variable.candidates.map((value) => ({
      ...variable,
      values: [value],
      candidates: undefined,
    }));
    readings = readings.flatMap((reading) => pinned.map((each) => [...reading, [name, each] as const]));
  }
  return readings;
}
