import { OPEN_PLAN_STATUSES } from "../../engine/plans/plan";
import type { Db } from "../../platform/database/client";
import type { Transaction } from "../../platform/writer/transaction";
import { enqueue } from "../use-case/job";
import { ADVANCE_PLAN } from "./jobs";

export async function hasOpenPlan(db: Db, intentId: string): Promise<boolean> {
  return (await db.plan.count({ where: { intentId, status: { in: [...OPEN_PLAN_STATUSES] } } })) > 0;
}

/** Has them look again at their intent, which has been granted more, or has ended. A failed one could still be retried. */
export async function wakePlans(tx: Transaction, intentId: string): Promise<void> {
  const plans = await tx.db.plan.findMany({ where: { intentId }, select: { id: true, status: true } });
  for (const { id, status } of plans)
    if (status !== "sealed" && status !== "cancelled") enqueue(tx, ADVANCE_PLAN, { planId: id });
}

/** Why the intent cannot be completed yet. A person may stand in for its verifier, and an agent may not. */
export async function whyUnfinished(
  db: Db,
  { id, roles }: { id: string; roles: string | null },
  isPerson = false,
): Promise<string | undefined> {
  if (await hasOpenPlan(db, id)) return "A plan of this intent has not ended. Wait for it, or cancel it.";
  if (roles === null || isPerson) return undefined;
  const last = await db.plan.findFirst({
    where: { intentId: id },
    orderBy: { id: "desc" },
    select: { status: true },
  });
  return last?.status === "sealed"
    ? undefined
    : "This intent has roles, so its verifier must certify the work first.";
}
