import { checkWorldModel } from "../../../engine/world-model/check-world-model";
import { describeProblem, isError } from "../../../engine/world-model/problem";
import { worldModelJsonSchema } from "../../../engine/world-model/schema/document";
import { CommandError } from "../../../platform/errors";
import { redactValue } from "../../../platform/redaction/redact";
import { forTerminal, jsonForTerminal, print } from "../output";
import { nameOf } from "../read-file";
import { locateProblem, readModelFile } from "./model-file";

export async function check(file: string, { json }: { json?: boolean }): Promise<void> {
  const yaml = await readModelFile(file).catch(async (error: CommandError) => {
    if (json) await print([jsonForTerminal({ code: "invalid_input", detail: error.message })]);
    throw error;
  });
  const { model, valid, problems } = checkWorldModel(yaml, { now: new Date() });
  const [errors, warnings] = [problems.filter(isError), problems.filter((problem) => !isError(problem))];
  const [invariants, enforced] = [model?.invariants.length ?? 0, model?.enforced.length ?? 0];
  if (json) {
    const said = { warnings: warnings.map(describeProblem), errors: errors.map(describeProblem) };
    await print([jsonForTerminal({ valid, invariants, enforced, ...redactValue(said) })]);
  } else {
    const verdict = `${nameOf(file)} is valid. Invariants: ${invariants}. Enforced: ${enforced}.`;
    await print([
      ...warnings.map((each) => locateProblem(file, each)),
      ...(valid ? [forTerminal(verdict)] : []),
    ]);
  }
  if (!valid) throw new CommandError(errors.map((each) => locateProblem(file, each)).join("\n"));
}

export function schema({ json }: { json?: boolean }): Promise<void> {
  return print([JSON.stringify(worldModelJsonSchema(), null, json ? undefined : 2)]);
}
