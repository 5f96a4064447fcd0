import { findLifts, mergeConstraints } from "../../engine/capture/constraints";
import type { Place } from "../../engine/effects/effect";
import type { Constraint } from "../../engine/intent/constraint";
import type { StructuredIntent } from "../../engine/intent/structured-intent";
import { highestRisk } from "../../engine/risk";
import { approvalRule } from "../../engine/world-model/approval-rule";
import type { WorldModel } from "../../engine/world-model/world-model";
import type { Transaction } from "../../platform/writer/transaction";
import { openApproval } from "../approvals/approval-store";
import type { RequestSubject } from "../approvals/subjects";
import { recordEvent } from "../audit/record-event";
import { PROMPT, SYSTEM } from "../use-case/actor";
import type { AssessedRequest } from "./assess-request";
import { endIntent } from "./end-intent";
import { grantRequest } from "./grant-request";
import type { Intent } from "./intent-store";
import { without } from "./session-constraints";
import { ownerWhoseWordCounts } from "./trust-prompts";

/**
 * Finds the constraints that a request takes back. On an agent's key that is only a claim, and one that
 * would free the agent, so it is rated to need a person.
 */
export function withLifts(
  request: AssessedRequest,
  context: { inForce: readonly Constraint[]; place: Place; fromAgent: boolean },
): { structured: StructuredIntent; lifts: Constraint[] } {
  const { rawInput, source } = request;
  const { lifted: lifts, remainders } = findLifts(
    { rawInput, source, place: context.place },
    without(context.inForce, request.structured.constraints),
  );
  // A remainder forbids less than its original, so it changes nothing until the original is lifted.
  const structured = {
    ...request.structured,
    constraints: mergeConstraints(request.structured.constraints, remainders),
  };
  if (lifts.length === 0 || !context.fromAgent) return { structured, lifts };

  const riskReasons = [
    ...(structured.riskLevel === "low" ? [] : structured.riskReasons),
    ...lifts.map(({ description }) => `It lifts “${description}”, on the agent's word alone.`),
  ];
  return {
    structured: { ...structured, riskLevel: highestRisk([structured.riskLevel, "medium"]), riskReasons },
    lifts,
  };
}

/** Grants the request, sends it to people, or refuses it, as the world model says for its risk. */
export async function routeRequest(
  tx: Transaction,
  intent: Intent,
  request: RequestSubject,
  routing: { worldModel: WorldModel; requesterId: string | null; prompt?: AssessedRequest["prompt"] },
): Promise<void> {
  const { worldModel, requesterId, prompt } = routing;
  const { riskLevel } = request.structured;
  const rule = approvalRule(worldModel, riskLevel);
  const needsPerson = request.structured.permissions.some(({ proposedBy }) => proposedBy !== undefined);
  if (rule.mode === "automatic" && !needsPerson)
    return grantRequest(tx, intent, request, { actorId: SYSTEM, worldModel });
  const typedBy = prompt?.typed && !needsPerson && (await ownerWhoseWordCounts(tx.db, intent, request, rule));
  if (typedBy) return grantRequest(tx, intent, request, { actorId: PROMPT, typedBy, worldModel });
  if (prompt && intent.agent.mode === "shadow") {
    // A trial must cost nobody anything. What needed a person stays ungranted, and so shows in the shadow report.
    const nothing = { ...request, lifts: [], structured: { ...request.structured, permissions: [] } };
    return grantRequest(tx, intent, nothing, { actorId: SYSTEM, unasked: true, worldModel });
  }
  if (rule.mode !== "rejected") {
    const about = { agentId: intent.agentId, intentId: intent.id, subject: request };
    await openApproval(tx, { ...about, riskLevel, requesterId, worldModel });
    return;
  }
  const facts = { revision: request.revision, riskLevel, worldModelVersion: worldModel.version };
  recordEvent(tx, { type: "intent.refused_by_policy", actorId: SYSTEM, intentId: intent.id, facts });
  if (request.opening) await endIntent(tx, intent, { to: "rejected", endReason: "policy", actorId: SYSTEM });
}
