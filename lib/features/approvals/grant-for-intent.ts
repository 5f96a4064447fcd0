import type { Effect } from "../../engine/effects/effect";
import { isWithin } from "../../engine/effects/paths";
import type { Permission } from "../../engine/intent/permission";
import { traitsOf } from "../../engine/policy/capability-traits";
import type { Transaction } from "../../platform/writer/transaction";
import { grantRequest } from "../intents/grant-request";
import { findIntent } from "../intents/intent-store";
import type { Services } from "../services";
import { currentWorldModel } from "../world-model/current-world-model";
import type { Approval } from "./approval-store";

/** A scope is read as a glob, so only a name that can mean nothing but itself is granted. */
const PLAIN_NAME = /^[\w.:/@-]{1,200}$/;

function permissionsFor(effect: Effect): Permission[] {
  if (effect.kind === "network" && (effect.access === "write" || effect.carriesLocalData)) {
    return [{ resource: "network", actions: ["write"], scope: [effect.host] }];
  }
  if (effect.kind !== "capability" || traitsOf(effect.name).risk === "low") return [];
  const { name, environment, target } = effect;
  const conditions = { ...(environment && { environment }), ...(target && { targets: [target] }) };
  return [{ resource: "process", actions: ["execute"], scope: [name], conditions }];
}

/**
 * What would spare a held action's like from asking again, if one person may give that. Whoever widens a
 * scope is its requester, so it is never offered where a requester's own approval would not do. Nor is it
 * for paths outside the workspace, since a permission covers everything below a path.
 */
export function grantableBy(approval: Approval): Permission[] | undefined {
  const { subject, riskLevel, quorum, separateDuties } = approval;
  if (subject.kind !== "action" || riskLevel !== "medium" || quorum > 1 || separateDuties) return undefined;
  const { reasons, effects, workspace } = subject;
  if (reasons.some(({ decision, rule }) => decision === "ask" && rule !== "intent.not_granted"))
    return undefined;
  if (
    effects.some(
      (effect) => effect.kind === "file" && effect.access !== "read" && !isWithin(effect.path, workspace),
    )
  )
    return undefined;

  const permissions = [
    ...new Map(effects.flatMap(permissionsFor).map((each) => [JSON.stringify(each), each])).values(),
  ];
  const names = permissions.flatMap(({ scope, conditions }) => [...scope, ...(conditions?.targets ?? [])]);
  return names.length > 0 && names.every((name) => PLAIN_NAME.test(name)) ? permissions : undefined;
}

/** Follows the action's release, and grants nothing if that denied it after all. */
export async function grantForIntent(
  services: Services,
  tx: Transaction,
  approval: Approval,
  { permissions, actorId }: { permissions: Permission[]; actorId: string },
): Promise<void> {
  const action = await tx.db.action.findUniqueOrThrow({ where: { id: approval.actionId ?? "" } });
  if (action.state === "denied") return;
  const intent = await findIntent(tx.db, {}, action.intentId);
  const { revision, rawInput, workspace } = intent;
  const structured = { ...intent.structured, permissions, riskLevel: approval.riskLevel };
  await grantRequest(
    tx,
    intent,
    { kind: "intent", opening: false, revision, rawInput, workspace, structured, lifts: [] },
    { actorId, approvalId: approval.id, worldModel: await currentWorldModel(services, tx.db) },
  );
}
