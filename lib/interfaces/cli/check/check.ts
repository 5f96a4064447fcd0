import type { Action } from "../../../engine/action";
import { describeAction } from "../../../engine/describe-action";
import type { Judgement } from "../../../engine/policy/judgement";
import { openOffline, type OfflineIntent } from "../../../features/decisions/judge-offline";
import { CommandError } from "../../../platform/errors";
import { forTerminal, print } from "../output";
import { loadModelFile } from "../world-model/model-file";
import { readRecordings, type Recording } from "./read-recordings";

const ACTION_CHARS = 96;
const INDENT = " ".repeat(17);

type Judged = { action: Action; judgement: Judgement }[];

function toJsonLines(
  { id }: Recording,
  { structured: { riskLevel } }: OfflineIntent,
  judged: Judged,
): string[] {
  return judged.map(({ judgement: { decision, reasons } }, index) => {
    const rules = [...new Set(reasons.map(({ rule }) => rule))];
    return JSON.stringify({ id, index, decision, rules, riskLevel, loop: false });
  });
}

function toTable({ id }: Recording, { structured, rejected }: OfflineIntent, judged: Judged): string[] {
  const risk = `${structured.riskLevel} risk${rejected ? ", rejected" : ""}`;
  const rows = judged.flatMap(({ action, judgement: { decision, reasons } }, index) => {
    const what = describeAction(action, (text) => forTerminal(text, ACTION_CHARS));
    const row = `${String(index).padStart(5)}  ${decision.padEnd(8)}  ${what}`;
    const [reason] = reasons;
    if (decision === "allow" || !reason) return row;
    return [row, INDENT + forTerminal(`${reason.message} ${reason.suggestion ?? ""}`)];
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
    const judged = recording.actions.map((action) => ({ action, judgement: intent.judge(action) }));
    for (const { judgement } of judged) totals[judgement.decision]++;
    await print((json ? toJsonLines : toTable)(recording, intent, judged));
  }
  if (!json)
    await print([`${totals.allow} allowed, ${totals.ask} held for a person, ${totals.deny} denied.`]);
}
