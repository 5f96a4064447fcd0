import type { WorldModel } from "../../engine/world-model/world-model";
import type { ActionRow } from "../../platform/database/client";
import { sha256 } from "../../platform/hashing";
import { redactText } from "../../platform/redaction/redact";
import type { Outcome } from "../../platform/workspace/workspace-host";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";

/** Leaves room for the host's own closing remarks on output that it has already cut. */
const REMARK_CHARS = 1000;

/** Output as it may be kept: redacted, within the limit, and free of what a database would refuse or cut at. */
export function cleanOutcome(outcome: Outcome, worldModel: WorldModel): Outcome {
  if (outcome.output === undefined) return outcome;
  const { outputBytes } = worldModel.limits;
  const text = redactText(outcome.output).replaceAll("\0", "\uFFFD");
  const kept =
    text.length > outputBytes + REMARK_CHARS
      ? `${text.slice(0, outputBytes)}\n[remit] Output was cut at ${outputBytes} characters.`
      : text;
  return { ...outcome, output: kept.toWellFormed() };
}

/** `outcome` has been through `cleanOutcome`. Returns false, changing nothing, if the action is not in `from`. */
export async function recordResult(
  tx: Transaction,
  action: Pick<ActionRow, "id" | "intentId">,
  result: { outcome: Outcome; from: "allowed" | "started"; actorId: string },
): Promise<boolean> {
  const {
    outcome: { ok, exitCode, output },
    from,
    actorId,
  } = result;
  const { count } = await tx.db.action.updateMany({
    where: { id: action.id, state: from },
    data: { state: "finished", resultOk: ok, exitCode },
  });
  if (count === 0) return false;
  if (output !== undefined)
    await tx.db.actionOutput.createMany({ data: { actionId: action.id, text: output } });
  recordEvent(tx, {
    type: "action.finished",
    actorId,
    intentId: action.intentId,
    facts: { actionId: action.id, ok, exitCode, performedBy: from === "started" ? "server" : "agent" },
    content: { outputHash: output === undefined ? undefined : sha256(output) },
  });
  return true;
}
