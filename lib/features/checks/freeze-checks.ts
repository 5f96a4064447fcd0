import { mergeChecks } from "../../engine/intent/check";
import type { Transaction } from "../../platform/writer/transaction";
import type { RequestSubject } from "../approvals/subjects";
import { recordEvent } from "../audit/record-event";
import { changeIntent, type Intent } from "../intents/intent-store";
import { frozenChecks } from "./verification";

/** Adds an approved request's checks, exactly as they were shown, to the intent's. Nothing ever takes one away. */
export async function freezeChecks(
  tx: Transaction,
  intent: Intent,
  { structured, revision }: RequestSubject,
  actorId: string,
): Promise<void> {
  if (!structured.checks) return;
  const checks = mergeChecks(frozenChecks(intent), structured.checks);
  await changeIntent(tx, intent, {
    checks: JSON.stringify(checks),
    structured: { ...intent.structured, checks },
  });
  const about = { actorId, intentId: intent.id, facts: { revision } };
  recordEvent(tx, { type: "checks.frozen", ...about, content: { checks } });
}
