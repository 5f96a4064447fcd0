import { existsSync } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { inspectDocument } from "../../../engine/world-model/document";
import { unstamped } from "../../../features/world-model/unstamped";
import { codeOf, CommandError, messageOf } from "../../../platform/errors";
import { replaceFile } from "../../../platform/replace-file";
import type { ApiCaller } from "../api-caller";
import type { Verb } from "../everyday/run-verb";
import { forTerminal, wholeForTerminal } from "../output";
import { textOfVersion } from "./find-version";
import { MODEL_COMMAND_LIMITS } from "./limits";
import { readModelFile } from "./model-file";

/** Whether the server holds this text: as the version that it was pulled from, or as one that its edits became. */
async function isStored(api: ApiCaller, local: string): Promise<boolean> {
  const isIn = async (version: string): Promise<boolean> =>
    unstamped((await textOfVersion(api, version)) ?? "") === unstamped(local);
  const stated = inspectDocument(local).document?.version;
  if (stated !== undefined && (await isIn(stated))) return true;
  const { items } = await api("listVersions", { limit: MODEL_COMMAND_LIMITS.pullComparedVersions });
  for (const { version } of items) {
    if (version === stated) break;
    if (await isIn(version)) return true;
  }
  return false;
}

async function write(file: string, yaml: string): Promise<void> {
  try {
    await replaceFile(await realpath(file).catch(() => file), yaml);
  } catch (error) {
    const cause = codeOf(error) === "ENOENT" ? "there is no such folder" : messageOf(error);
    throw new CommandError(`${file} cannot be written: ${cause}.`, 2);
  }
}

export const pull: Verb<{ file?: string; at?: string; force?: boolean }> = async ({ api }, given) => {
  const { file = "-", at, force } = given;
  const model = await api("getWorldModel", { version: at });
  if (file === "-") {
    const text = model.yaml.replace(/\n$/, "");
    // What goes into a file or a pipe must be exact.
    return { answer: model, lines: () => (process.stdout.isTTY ? wholeForTerminal(text) : [text]) };
  }
  if (existsSync(file) && !(await stat(file)).isFile())
    throw new CommandError(`${file} is not a regular file.`, 2);
  const local = force || !existsSync(file) ? "" : await readModelFile(file);
  if (local.trim() !== "" && local !== model.yaml && !(await isStored(api, local))) {
    const ways = "See them with `remit world-model diff`, or discard them with --force.";
    throw new CommandError(`${file} has edits that the server does not, so it was left alone. ${ways}`);
  }
  if (local !== model.yaml) await write(file, model.yaml);
  return { answer: model, lines: () => [forTerminal(`${file} holds version ${model.version}.`)] };
};
