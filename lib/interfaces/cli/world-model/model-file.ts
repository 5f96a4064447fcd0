import { checkWorldModel } from "../../../engine/world-model/check-world-model";
import { MODEL_LIMITS } from "../../../engine/world-model/limits";
import { isError, type Problem } from "../../../engine/world-model/problem";
import type { WorldModel } from "../../../engine/world-model/world-model";
import { cleanText } from "../../../engine/world-model/yaml/parse-yaml";
import { CommandError } from "../../../platform/errors";
import { forTerminal } from "../output";
import { nameOf, readNamedFile } from "../read-file";

/** In the form that the server stores. `-` is standard input. */
export async function readModelFile(file: string): Promise<string> {
  return cleanText(await readNamedFile(file, MODEL_LIMITS.modelChars));
}

/** `FILE:LINE:COLUMN`, which editors and CI turn into links. */
export function locateProblem(file: string, { line, column, severity, message }: Problem): string {
  const place = [nameOf(file), line, line && column].filter((part) => part !== undefined).join(":");
  return forTerminal(`${place}: ${severity}: ${message}`, Infinity);
}

/** For `--world-model`. Without a file it gives nothing, and a model that a server would refuse is bad input. */
export async function loadModelFile(file: string | undefined): Promise<WorldModel | undefined> {
  if (file === undefined) return undefined;
  const { model, valid, problems } = checkWorldModel(await readModelFile(file), { now: new Date() });
  if (valid) return model;
  const lines = problems.filter(isError).map((problem) => locateProblem(file, problem));
  throw new CommandError(lines.join("\n"), 2);
}
