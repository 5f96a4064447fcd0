import { open, rm } from "node:fs/promises";
import path from "node:path";
import type { RunView } from "../../../features/sandbox/run-view";
import type { Diff } from "../../../platform/checkpoints/checkpoints";
import { isKept } from "../../../platform/checkpoints/entry";
import { codeOf, CommandError } from "../../../platform/errors";
import type { Verb } from "../everyday/run-verb";
import { forTerminal, wholeForTerminal } from "../output";
import { describeChange, describeRun } from "./describe-run";
import { untilSettled } from "./run";

interface Given {
  run: string;
  paths: string[];
  reason?: string;
  json?: boolean;
}

/** A folder stands for all that changed in it. */
function indexesAt({ changes }: RunView, paths: readonly string[]): number[] {
  const indexes = paths.flatMap((given) => {
    const prefix = path.posix.join(given, "/").replace(/^\.\/$/, "");
    const found = changes.flatMap((change, index) => (`${change.path}/`.startsWith(prefix) ? index : []));
    if (found.length > 0) return found;
    throw new CommandError(`The run changed nothing at “${given}”, relative to its workspace.`, 2);
  });
  return paths.length === 0 ? [...changes.keys()] : [...new Set(indexes)];
}

function reviewOf({ approvalId, state }: RunView): string {
  if (approvalId === undefined)
    throw new CommandError(`This run has no changes to review; its state is ${state}.`);
  return approvalId;
}

const NO_LINES = {
  no_copy: "the store had no room for a copy",
  binary: "binary",
  too_large: "too large to compare by line",
  secret: "it may hold credentials, so it is not shown",
};

const countOf = (lines: string[], mark: string): number =>
  lines.filter(([first]) => first === " " || first === mark).length;

function linesOf(diff: Diff): string[] {
  if (diff.kind !== "text") return [`(${NO_LINES[diff.kind]})`];
  return [
    ...diff.hunks.flatMap(({ oldStart, newStart, lines }) => [
      `@@ -${oldStart},${countOf(lines, "-")} +${newStart},${countOf(lines, "+")} @@`,
      ...lines.flatMap(wholeForTerminal),
    ]),
    ...(diff.cut ? ["(the rest is too long to show)"] : []),
  ];
}

export const diff: Verb<Given> = async ({ api, url }, { run: id, paths }) => {
  const run = await api("getSandboxRun", { id });
  const wanted = new Set(indexesAt(run, paths));
  const changes: (RunView["changes"][number] & { index: number; diff: Diff | undefined })[] = [];
  for (const [index, change] of run.changes.entries()) {
    if (!wanted.has(index)) continue;
    const hasLines =
      run.contentKept && isKept(change) && [change.before?.kind, change.after?.kind].includes("file");
    const lines = hasLines ? await api("getSandboxDiff", { id, index: String(index) }) : undefined;
    changes.push({ ...change, index, diff: lines });
  }
  return {
    answer: { ...run, changes },
    lines: () => [
      ...changes.flatMap((change) => [
        describeChange(change),
        ...(change.diff ? linesOf(change.diff) : []),
        "",
      ]),
      ...describeRun({ ...run, changes: [] }, url),
    ],
  };
};

export const apply: Verb<Given> = async ({ api, url }, { run: id, paths, reason }) => {
  const before = await api("getSandboxRun", { id });
  const wanted = indexesAt(before, paths);
  const allowed = wanted.filter((index) => before.changes[index]?.status !== "barred");
  // When all that was named is barred, the server says why.
  const changes = paths.length === 0 ? undefined : allowed.length > 0 ? allowed : wanted;
  await api("approve", { id: reviewOf(before), changes, reason });

  const run = await untilSettled(api, await api("getSandboxRun", { id }));
  const missed = wanted.filter((index) => ["conflict", "failed"].includes(run.changes[index]?.status ?? ""));
  return {
    answer: run,
    lines: () => [
      ...describeRun(run, url),
      ...(run.state === "review"
        ? ["", "Your approval is recorded, and it now waits for someone else."]
        : []),
    ],
    failure:
      run.state === "applied" && missed.length > 0
        ? `${missed.length} of the changes could not be applied.`
        : undefined,
  };
};

export const discard: Verb<Given> = async ({ api, url }, { run: id, reason }) => {
  await api("reject", { id: reviewOf(await api("getSandboxRun", { id })), reason });
  const run = await api("getSandboxRun", { id });
  return { answer: run, lines: () => describeRun(run, url) };
};

/** The file is made first, so that no export is on record that could not be saved. It overwrites nothing. */
async function savingTo<Export extends { patch: string }>(
  file: string,
  read: () => Promise<Export>,
): Promise<Export> {
  const handle = await open(file, "wx", 0o600).catch((error: unknown) => {
    const cause = codeOf(error) === "EEXIST" ? "exists already" : `cannot be written (${codeOf(error)})`;
    throw new CommandError(`“${file}” ${cause}.`, 2);
  });
  try {
    const exported = await read();
    await handle.writeFile(exported.patch);
    return exported;
  } catch (error) {
    await rm(file);
    throw error;
  } finally {
    await handle.close();
  }
}

export const exportPatch: Verb<Given & { file: string }> = async ({ api }, { run: id, file, json }) => {
  const read = () => api("exportSandboxRun", { id });
  const { patch, ...rest } = await (file === "-" ? read() : savingTo(file, read));
  if (!json)
    for (const { path: left, why } of rest.leftOut) console.error(forTerminal(`Left out: ${left}. ${why}`));
  if (file !== "-") return { answer: rest, lines: () => [forTerminal(`Saved the patch as ${file}`)] };
  // A terminal would act on the control codes that exact content may hold.
  const lines = process.stdout.isTTY ? wholeForTerminal(patch) : patch === "" ? [] : [patch.slice(0, -1)];
  return { answer: { ...rest, patch }, lines: () => lines };
};
