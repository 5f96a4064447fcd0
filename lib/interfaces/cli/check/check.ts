import type { Action } from "../../../engine/action";
import { findDrift, followDrift, newDrift, reorient } from "../../../engine/anomalies/drift";
import type { Finding } from "../../../engine/anomalies/kinds";
import { subjectOf } from "../../../engine/anomalies/terms";
import { describeAction } from "../../../engine/describe-action";
import { describeLoop, findLoop, type Loop } from "../../../engine/loops/find-loop";
import { EMPTY_TRAIL, follow, type Step } from "../../../engine/loops/trail";
import type { Judgement } from "../../../engine/policy/judgement";
import { openOffline, type OfflineIntent } from "../../../features/decisions/judge-offline";
import { CommandError } from "../../../platform/errors";
import { canonicalJson, sha256 } from "../../../platform/hashing";
import { forTerminal, print } from "../output";
import { loadModelFile } from "../world-model/model-file";
import { readRecordings, type RecordedCall, type Recording } from "./read-recordings";

const ACTION_CHARS = 96;
const INDENT = " ".repeat(17);

type Judged = { action: Action; judgement: Judgement; loop: Loop | undefined; drift: Finding | undefined }[];

function stepOf({ action: { type, parameters }, args_digest: more, result }: RecordedCall): Step {
  const call = sha256(canonicalJson([type, parameters, more ?? null]));
  return { call, result: result?.digest?.toString(), ok: result?.ok ?? true };
}

function judgeAll(intent: OfflineIntent, { task, workspace, actions }: Recording): Judged {
  let trail = EMPTY_TRAIL;
  const course = newDrift();
  reorient(course, task);
  return actions.map((call) => {
    trail = follow(trail, stepOf(call));
    const { action } = call;
    const drift = findDrift(course, followDrift(course, subjectOf(action.parameters, workspace)));
    return { action, judgement: intent.judge(action), loop: findLoop(trail), drift };
  });
}

function toJsonLines(
  { id }: Recording,
  { structured: { riskLevel } }: OfflineIntent,
  judged: Judged,
): string[] {
  return judged.map(({ judgement: { decision, reasons }, loop, drift }, index) => {
    const rules = [...new Set(reasons.map(({ rule }) => rule))];
    return JSON.stringify({
      id,
      index,
      decision,
      rules,
      riskLevel,
      loop: loop !== undefined,
      drift: drift?.warrants,
    });
  });
}

function toTable({ id }: Recording, { structured, rejected }: OfflineIntent, judged: Judged): string[] {
  const risk = `${structured.riskLevel} risk${rejected ? ", rejected" : ""}`;
  const rows = judged.flatMap(({ action, judgement: { decision, reasons }, loop, drift }, index) => {
    const what = describeAction(action, (text) => forTerminal(text, ACTION_CHARS));
    const row = `${String(index).padStart(5)}  ${decision.padEnd(8)}  ${what}`;
    const [reason] = reasons;
    const notes = [
      decision !== "allow" && reason && `${reason.message} ${reason.suggestion ?? ""}`,
      loop && describeLoop(loop, "A loop: this call"),
      drift && `Drift (${drift.warrants}): ${drift.sentence}`,
    ];
    return [row, ...notes.flatMap((note) => (note ? INDENT + forTerminal(note) : []))];
  });
  const title = `${forTerminal(String(id))}: ${forTerminal(structured.what, ACTION_CHARS)} (${risk})`;
  return [title, "    #  Decision  Action", ...rows, ""];
}

export async function check(file: string, flags: { json?: boolean; worldModel?: string }): Promise<void> {
  const { json } = flags;
  if (file === "-" && flags.worldModel === "-")
    throw new CommandError("Standard input can hold the recordings or the world model, not both.", 2);
  const worldModel = await loadModelFile(flags.worldModel);
  const totals = { allow: 0, ask: 0, deny: 0 };
  for await (const recording of readRecordings(file)) {
    const intent = openOffline(recording.task, recording, [], worldModel);
    const judged = judgeAll(intent, recording);
    for (const { judgement } of judged) totals[judgement.decision]++;
    await print((json ? toJsonLines : toTable)(recording, intent, judged));
  }
  if (!json)
    await print([`${totals.allow} allowed, ${totals.ask} held for a person, ${totals.deny} denied.`]);
}
