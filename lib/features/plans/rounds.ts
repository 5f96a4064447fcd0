import type { Db } from "../../platform/database/client";
import { newId } from "../../platform/ids";
import type { Transaction } from "../../platform/writer/transaction";
import { enqueue } from "../use-case/job";
import { ADVANCE_PLAN } from "./jobs";
import { toPlan, WITHOUT_SEAL, type Plan } from "./plan-store";

export async function findLatestPlan(db: Db, intentId: string): Promise<Plan | undefined> {
  const row = await db.plan.findFirst({ where: { intentId }, orderBy: { id: "desc" }, omit: WITHOUT_SEAL });
  return row ? toPlan(row) : undefined;
}

/** A plan with no steps yet. Under roles, it is the next round. */
export async function insertPlan(
  tx: Transaction,
  intentId: string,
  { id = newId(), hasRoles }: { id?: string; hasRoles: boolean },
): Promise<Plan> {
  const before = hasRoles ? await findLatestPlan(tx.db, intentId) : undefined;
  const state = JSON.stringify({ extraRounds: before?.state.extraRounds });
  const data = {
    id,
    intentId,
    status: "designing",
    round: (before?.round ?? 0) + 1,
    state,
    createdAt: tx.now,
  };
  return toPlan(await tx.db.plan.create({ data, omit: WITHOUT_SEAL }));
}

/** Has the architect asked for a plan. */
export async function openRound(tx: Transaction, intentId: string): Promise<Plan> {
  const plan = await insertPlan(tx, intentId, { hasRoles: true });
  enqueue(tx, ADVANCE_PLAN, { planId: plan.id });
  return plan;
}
