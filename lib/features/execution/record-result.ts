import type { WorldModel } from "../../engine/world-model/world-model";
import type { ActionRow } from "../../platform/database/client";
import { sha256 } from "../../platform/hashing";
import { redactText } from "../../platform/redaction/redact";
import type { Outcome } from "../../platform/workspace/workspace-host";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";

/** Leaves room for the host's own closing remarks, and for a secret that straddles the limit. */
const MARGIN_CHARS = 20_000;
export const EXACT_OUTPUT_HOURS = 24;

const WITHHELD = "[remit] The output is not kept, because the action read credentials.";

export interface CleanOutcome extends Outcome {
  redacted: boolean;
  sealed?: string | undefined;
}

/** Free of what a database would refuse or cut at. */
export function storable(text: string): string {
  return text.replaceAll("\0", "\uFFFD").toWellFormed();
}

/**
 * Output as it may be kept: redacted, within the limit and storable.
 * Of an action that read credentials nothing is kept, since most of those have no shape to be known by.
 */
export function cleanOutcome(outcome: Outcome, worldModel: WorldModel, readSecret: boolean): CleanOutcome {
  if (!outcome.output) return { redacted: false, ...outcome };
  if (readSecret) return { redacted: true, ...outcome, output: WITHHELD };
  const { outputBytes } = worldModel.limits;
  const start = outcome.output.slice(0, outputBytes + MARGIN_CHARS);
  const text = redactText(start);
  const kept =
    start.length < outcome.output.length
      ? `${text.slice(0, -MARGIN_CHARS)}\n[remit] Output was cut at ${outputBytes} characters.`
      : text;
  return { redacted: text !== start, ...outcome, output: storable(kept) };
}

/** Returns false, changing nothing, if the action is not in `from`. */
export async function recordResult(
  tx: Transaction,
  action: Pick<ActionRow, "id" | "intentId">,
  result: { outcome: CleanOutcome; from: "allowed" | "started"; actorId: string },
): Promise<boolean> {
  const {
    outcome: { ok, exitCode, output, redacted, sealed },
    from,
    actorId,
  } = result;
  const { count } = await tx.db.action.updateMany({
    where: { id: action.id, state: from },
    data: { state: "finished", resultOk: ok, exitCode },
  });
  if (count === 0) return false;
  if (from === "started") await tx.db.outputChunk.deleteMany({ where: { actionId: action.id } });
  if (output !== undefined) {
    const sealedUntil = sealed && new Date(tx.now.getTime() + EXACT_OUTPUT_HOURS * 3_600_000);
    const data = { actionId: action.id, text: output, redacted, sealed, sealedUntil };
    await tx.db.actionOutput.createMany({ data });
  }
  recordEvent(tx, {
    type: "action.finished",
    actorId,
    intentId: action.intentId,
    facts: { actionId: action.id, ok, exitCode, performedBy: from === "started" ? "server" : "agent" },
    content: { outputHash: output === undefined ? undefined : sha256(output) },
  });
  return true;
}
