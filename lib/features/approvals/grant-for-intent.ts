import { uniqueBy } from "../../engine/capture/prose";
import type { CapabilityEffect, Effect } from "../../engine/effects/effect";
import { PART } from "../../engine/effects/parts";
import { isWithin } from "../../engine/effects/paths";
import type { Permission } from "../../engine/intent/permission";
import { LIMITS } from "../../engine/limits";
import { traitsOf } from "../../engine/policy/capability-traits";
import { partsOf } from "../../engine/policy/permissions/capability-need";
import type { Transaction } from "../../platform/writer/transaction";
import { grantRequest } from "../intents/grant-request";
import { findIntent } from "../intents/intent-store";
import type { Services } from "../services";
import { currentWorldModel } from "../world-model/current-world-model";
import type { Approval } from "./approval-store";

/** A scope is read as a glob, so only a name that can mean nothing but itself is granted. */
const PLAIN_NAME = /^[\p{L}\p{N}_.:/@# -]{1,400}$/u;

/** The finest words in which the effect can be named: its parts, or else its target. */
function targetsOf(effect: CapabilityEffect): string[] {
  const { name, target, parts } = effect;
  if (target === undefined) return [...partsOf(effect)];
  if (name === "forge.write") return partsOf(effect).map((part) => PART.inRepository(part, target));
  return parts?.length ? parts : [target];
}

function permissionsFor(effect: Effect, workspace: string): Permission[] {
  if (effect.kind === "network" && (effect.access === "write" || effect.carriesLocalData)) {
    return [{ resource: "network", actions: ["write"], scope: [effect.host] }];
  }
  // A delete outside the workspace is either of scratch files, which needs no grant, or a high risk.
  if (effect.kind === "file" && effect.access !== "delete" && !isWithin(effect.path, workspace)) {
    const conditions = effect.recursive ? {} : { conditions: { exact: true } };
    return [{ resource: "filesystem", actions: [effect.access], scope: [effect.path], ...conditions }];
  }
  if (effect.kind !== "capability" || effect.mapped || traitsOf(effect.name).risk === "low") return [];
  const { name, environment } = effect;
  const targets = targetsOf(effect);
  const conditions = { ...(environment && { environment }), ...(targets.length > 0 && { targets }) };
  return [{ resource: "process", actions: ["execute"], scope: [name], conditions }];
}

/**
 * What would spare a held action's like from asking again, if one person may give that. Whoever widens a
 * scope is its requester, so it is never offered where a requester's own approval would not do.
 */
export function grantableBy(approval: Approval): Permission[] | undefined {
  const { subject, riskLevel, quorum, separateDuties } = approval;
  if (subject.kind !== "action" || riskLevel !== "medium" || quorum > 1 || separateDuties) return undefined;
  const { reasons, effects, workspace } = subject;
  if (reasons.some(({ decision, rule }) => decision === "ask" && rule !== "intent.not_granted"))
    return undefined;

  const all = effects.flatMap((effect) => permissionsFor(effect, workspace));
  const permissions = uniqueBy(all, (permission) => JSON.stringify(permission));
  const names = permissions.flatMap(({ scope, conditions }) => [...scope, ...(conditions?.targets ?? [])]);
  const isNameable =
    names.length > 0 && names.length <= LIMITS.listItems && names.every((name) => PLAIN_NAME.test(name));
  return isNameable ? permissions : undefined;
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
