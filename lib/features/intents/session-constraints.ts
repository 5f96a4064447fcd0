import { constraintId, mergeConstraints } from "../../engine/capture/constraints";
import type { Constraint } from "../../engine/intent/constraint";
import type { AgentSessionRow, Db } from "../../platform/database/client";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";
import { changeIntent, constraintsOfSession, setSessionConstraints, type Intent } from "./intent-store";

export function without(constraints: readonly Constraint[], unwanted: readonly Constraint[]): Constraint[] {
  const ids = new Set(unwanted.map(constraintId));
  return constraints.filter((constraint) => !ids.has(constraintId(constraint)));
}

/** Keeps the constraints for the session's later intents. */
export async function passOn(
  tx: Transaction,
  intent: Intent,
  constraints: readonly Constraint[],
): Promise<void> {
  const traced = constraints.map((constraint) => ({ inheritedFrom: intent.ref, ...constraint }));
  await setSessionConstraints(
    tx,
    intent.session,
    mergeConstraints(constraintsOfSession(intent.session), traced),
  );
}

/** Removes the constraints from the intent and from its session. */
export async function liftConstraints(
  tx: Transaction,
  intent: Intent,
  lift: { constraints: Constraint[]; actorId: string; reason?: string | undefined },
): Promise<void> {
  const { constraints, actorId, reason } = lift;
  if (constraints.length === 0) return;
  const structured = {
    ...intent.structured,
    constraints: without(intent.structured.constraints, constraints),
  };
  await changeIntent(tx, intent, { structured });
  await setSessionConstraints(tx, intent.session, without(constraintsOfSession(intent.session), constraints));
  recordEvent(tx, {
    type: "intent.constraints_lifted",
    actorId,
    intentId: intent.id,
    facts: {},
    content: { constraints, reason },
  });
}

export function recordInherited(
  tx: Transaction,
  { id: intentId }: Intent,
  actorId: string,
  constraints: Constraint[],
): void {
  if (constraints.length === 0) return;
  recordEvent(tx, {
    type: "intent.constraints_inherited",
    actorId,
    intentId,
    facts: {},
    content: { constraints },
  });
}

/**
 * What a new intent inherits. The session keeps a project's rules, so that they outlive an agent's edit of their
 * file, until it moves to another workspace.
 */
export async function inheritedConstraints(
  db: Db,
  session: AgentSessionRow | null,
  { realWorkspace, projectRules }: { realWorkspace: string; projectRules: Constraint[] },
): Promise<Constraint[]> {
  const kept = session ? constraintsOfSession(session) : [];
  if (!session || kept.every(({ origin }) => origin !== "rule_file"))
    return mergeConstraints(kept, projectRules);
  const last = await db.intent.findFirst({ where: { agentSessionId: session.id }, orderBy: { id: "desc" } });
  const hasMoved = last?.realWorkspace !== realWorkspace;
  return mergeConstraints(
    kept.filter(({ origin }) => !hasMoved || origin !== "rule_file"),
    projectRules,
  );
}
