import type { ActionRow } from "../../platform/database/client";
import type { Transaction } from "../../platform/writer/transaction";
import type { VerdictEvent } from "../audit/event-types";
import { wakeStep } from "../plans/jobs";
import { readVerdictEvents, recordVerdict, stateAfter } from "./verdict";

/** Gives an action its final verdict. Its exact parameters are kept only if the server is yet to perform it. */
export async function settleAction(
  tx: Transaction,
  action: ActionRow,
  actorId: string,
  event: VerdictEvent,
): Promise<void> {
  const { seq } = recordVerdict(tx, { type: "action.settled", actorId, intentId: action.intentId }, event);
  const state = stateAfter(event.facts);
  const { count } = await tx.db.action.updateMany({
    where: { id: action.id, state: action.state },
    data: { state, verdictSeq: seq, sealed: state === "queued" ? undefined : null },
  });
  if (count === 0) throw new Error(`Action ${action.id} is no longer ${action.state}`);
  if (event.facts.step && state === "denied") wakeStep(tx, event.facts.step);
}

/** Denies a held or queued action for a reason that policy had no part in. */
export async function refuseAction(
  tx: Transaction,
  actionId: string,
  actorId: string,
  reason: { rule: string; message: string },
): Promise<void> {
  const action = await tx.db.action.findUniqueOrThrow({ where: { id: actionId } });
  const { facts, content } = (await readVerdictEvents(tx.db, [action]))(action);
  await settleAction(tx, action, actorId, {
    facts: {
      ...facts,
      decision: "deny",
      rules: [reason.rule, ...facts.rules],
      checks: { ...facts.checks, authorized: false },
    },
    content: { ...content, reasons: [{ ...reason, decision: "deny" }, ...content.reasons] },
  });
}
