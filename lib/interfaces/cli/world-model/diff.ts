import { existsSync } from "node:fs";
import type { Difference } from "../../../engine/world-model/compare";
import { describeDifference } from "../../../engine/world-model/describe-difference";
import { CommandError } from "../../../platform/errors";
import type { ApiCaller } from "../api-caller";
import { field } from "../everyday/layout";
import type { Outcome, Verb } from "../everyday/run-verb";
import { forTerminal, wholeForTerminal } from "../output";
import { nameOf } from "../read-file";
import { textOfVersion } from "./find-version";
import { locateProblem, readModelFile } from "./model-file";

const STORED = /^(?:\d[\d.]*|SNAP-[\w.-]+)$/i;
const CHANGE = /^MWR-[\d-]+$/i;

function describeMeaning(difference: Difference): string[] {
  const { added, modified, sections, deprecated, deleted } = difference;
  const parts = {
    Adds: added,
    Changes: [...modified, ...sections],
    Deprecates: deprecated,
    Removes: deleted,
  };
  const lines = Object.entries(parts).flatMap(([label, names]) => field(label, names.join(", ")));
  return lines.length > 0 ? lines : [`It ${describeDifference(difference)}.`];
}

function describe(
  from: string,
  to: string,
  { difference, patch }: { difference?: Difference; patch?: string },
): string[] {
  if (!patch) return ["There is no difference."];
  return [
    ...(difference ? [...describeMeaning(difference), ""] : []),
    `--- ${forTerminal(from)}`,
    `+++ ${forTerminal(to)}`,
    ...wholeForTerminal(patch.replace(/\n$/, "")),
  ];
}

async function diffFile(api: ApiCaller, file: string): Promise<Outcome> {
  const checked = await api("checkDraft", { yaml: await readModelFile(file), withPatch: true });
  const { valid, problems, currentVersion, statedVersion = currentVersion } = checked;
  const stale = statedVersion !== currentVersion && (await textOfVersion(api, statedVersion)) !== undefined;
  const failures = [
    !valid && `${nameOf(file)} is not valid.`,
    stale &&
      `Its base is stale: it is from version ${statedVersion}, and ${currentVersion} is in force, so it may undo what has changed since.`,
  ];
  return {
    answer: { ...checked, stale },
    lines: () => [
      ...problems.map((problem) => locateProblem(file, problem)),
      // Where it cannot be understood, its errors would be lost above a patch of everything.
      ...(checked.difference ? describe(`version ${currentVersion}`, nameOf(file), checked) : []),
    ],
    failure: failures.filter(Boolean).join(" ") || undefined,
  };
}

export const diff: Verb<{ what: string; to?: string }> = async ({ api }, { what, to }) => {
  if (to !== undefined && ![what, to].every((name) => STORED.test(name)))
    throw new CommandError("With two names, each must be a version or a snapshot's id.", 2);
  const isFile = to === undefined && existsSync(what);
  if (!isFile && STORED.test(what)) {
    const compared = await api("compareVersions", { from: what, to });
    return {
      answer: compared,
      lines: () => describe(`version ${compared.from}`, `version ${compared.to}`, compared),
    };
  }
  if (!isFile && CHANGE.test(what)) {
    const change = await api("getChange", { id: what });
    return { answer: change, lines: () => describe(`version ${change.baseVersion}`, change.ref, change) };
  }
  return diffFile(api, what);
};
