import { RUNBOOK_LIMITS } from "../../../engine/runbooks/limits";
import type { Problem } from "../../../engine/world-model/problem";
import { load } from "../../../features/runbooks/shipped";
import { CommandError } from "../../../platform/errors";
import { runVerb, type Verb } from "../everyday/run-verb";
import { forTerminal, jsonForTerminal, print } from "../output";
import { readNamedFile } from "../read-file";
import { locateProblem } from "../world-model/model-file";

const atTheirLines = (file: string, problems: readonly Problem[]): string =>
  problems.map((problem) => locateProblem(file, problem)).join("\n");

export async function check(file: string, { json }: { json?: boolean }): Promise<void> {
  const { loaded, problems } = load(await readNamedFile(file, RUNBOOK_LIMITS.runbookChars));
  if (json)
    await print([
      jsonForTerminal({
        valid: loaded !== undefined,
        name: loaded?.runbook.name,
        hash: loaded?.hash,
        problems,
      }),
    ]);
  if (!loaded) throw new CommandError(atTheirLines(file, problems));
  if (!json) await print([`The runbook ${loaded.runbook.name} is valid.`]);
}

/** The server checks it too. Checking here first gives each problem a line of its own. */
export async function add(
  file: string,
  { json, replace }: { json?: boolean; replace?: boolean },
): Promise<void> {
  const yaml = await readNamedFile(file, RUNBOOK_LIMITS.runbookChars);
  const { loaded, problems } = load(yaml);
  if (!loaded && !json) throw new CommandError(atTheirLines(file, problems), 2);
  const save: Verb<object> = async ({ api, url }) => {
    const saved = await api("saveRunbook", { yaml, replace });
    return { answer: saved, lines: () => [forTerminal(`Saved as ${url}/runbooks/${saved.name}`)] };
  };
  await runVerb(save, { json });
}
