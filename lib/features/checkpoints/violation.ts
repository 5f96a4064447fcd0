import { canMove } from "../../engine/intent/lifecycle";
import type { Transaction } from "../../platform/writer/transaction";
import type { Site } from "../decisions/site";
import { readSituations } from "../decisions/situation";
import { readVerdictEvents } from "../decisions/verdict";
import { endIntent } from "../intents/end-intent";
import { haltSession } from "../intents/halt-intent";
import { findIntent } from "../intents/intent-store";
import { startRollback } from "../rollback/start-rollback";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { currentWorldModel } from "../world-model/current-world-model";
import { predictedBy } from "./attribute";
import { findBreaches, type Breach } from "./breaches";
import type { Reach } from "./reach";
import type { RecordedChange } from "./stored-checkpoint";

/** Says of each attributed change that is outside the grant why it is. What the verdict itself allowed never is. */
export async function markBreaches(
  services: Services,
  tx: Transaction,
  { actionId, site, reach }: { actionId: string; site: Site; reach: Reach },
  changes: RecordedChange[],
): Promise<RecordedChange[]> {
  const own = changes.filter(({ attributed, database }) => attributed && database === undefined);
  if (own.length === 0) return changes;
  const situation = (await readSituations(services, tx, [site.intentId]))(site.intentId);
  const breaches = findBreaches(situation, site, own, tx.now);
  if (breaches.length === 0) return changes;

  const action = await tx.db.action.findUniqueOrThrow({ where: { id: actionId } });
  const { facts, content } = (await readVerdictEvents(tx.db, [action]))(action);
  if (facts.purpose === "compensation" || (situation.mode === "shadow" && !facts.execute)) return changes;
  const isPredicted = predictedBy(reach);
  const judged = new Set(
    content.effects.map((effect) => effect.kind === "file" && `${effect.access} ${effect.path}`),
  );
  // What git brings in is the repository's history, not the agent's writing.
  if (reach.git && content.effects.every(({ kind }) => kind !== "unknown")) return changes;
  const wasAllowed = ({ change, rule }: Breach<RecordedChange>): boolean =>
    judged.has(`${change.after ? "write" : "delete"} ${site.workspace}/${change.path}`) ||
    (isPredicted(change) && (facts.approvalId !== undefined || !rule.startsWith("constraint.")));

  const reasons = new Map(
    breaches.filter((breach) => !wasAllowed(breach)).map(({ change, message }) => [change, message]),
  );
  return changes.map((change) => {
    const breach = reasons
      .get(change)
      ?.replace(/^This would (write|delete)/, change.after ? "It wrote" : "It deleted");
    return breach === undefined ? change : { ...change, breach };
  });
}

/** If there is a breach: ends the intent as violated, halts its session and, by policy, undoes its own changes. */
export async function recordViolation(
  services: Services,
  tx: Transaction,
  intentId: string,
  changes: readonly RecordedChange[],
): Promise<void> {
  const [first, ...more] = changes.flatMap(({ breach }) => breach ?? []);
  if (first === undefined) return;
  const reason =
    more.length > 0 ? `${first} ${more.length} more of its changes are outside the grant.` : first;
  const intent = await findIntent(tx.db, {}, intentId);
  if (canMove(intent, "violated")) await endIntent(tx, intent, { to: "violated", actorId: SYSTEM, reason });
  await haltSession(tx, intent, { actorId: SYSTEM, reason });

  const { rollsBackViolations } = await currentWorldModel(services, tx.db);
  if (rollsBackViolations && !intent.byHooks && intent.rollbackId === null)
    await startRollback(tx, intent, { actorId: SYSTEM, request: { attributedOnly: true } });
}
