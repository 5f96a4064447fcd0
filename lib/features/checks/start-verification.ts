import { newId } from "../../platform/ids";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";
import type { Intent } from "../intents/intent-store";
import { enqueue } from "../use-case/job";
import { closeVerification } from "./close-verification";
import { findLatestVerification, frozenChecks, RUN_CHECKS, saveVerification } from "./verification";
import { whyVoid } from "./why-void";

/** Has every frozen check run afresh, unless an attempt that still holds is under way. */
export async function startVerification(tx: Transaction, intent: Intent, actorId: string): Promise<void> {
  const last = await findLatestVerification(tx.db, intent.id);
  if (last?.state === "running") {
    const reason = await whyVoid(tx.db, intent, last);
    if (reason === undefined) return;
    await closeVerification(tx, last, reason);
  }
  const id = newId();
  const checks = frozenChecks(intent);
  const facts = { verificationId: id, checks: checks.length };
  const { seq } = recordEvent(tx, { type: "verification.started", actorId, intentId: intent.id, facts });
  await saveVerification(tx, {
    id,
    intentId: intent.id,
    state: "running",
    sinceSeq: seq,
    follows: last?.checks.findLast(({ actionId }) => actionId)?.actionId ?? last?.follows,
    checks: checks.map((check) => ({ check, state: "pending" })),
  });
  enqueue(tx, RUN_CHECKS, { verificationId: id });
}
