import { z } from "zod";
import { hasEnded, type EndReason } from "../../engine/intent/lifecycle";
import { isOpen, type PlanFault } from "../../engine/plans/plan";
import { RUNBOOK_LIMITS } from "../../engine/runbooks/limits";
import type { Transaction } from "../../platform/writer/transaction";
import { endIntent, wrapUpIntent } from "../intents/end-intent";
import { findIntent } from "../intents/intent-store";
import { plansOf } from "../plans/plan-store";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { enqueue, handle, type JobKind } from "../use-case/job";
import { currentWorldModel } from "../world-model/current-world-model";
import { runsOf } from "./run-log";

/** Only for an intent that a run opened. */
export const END_RUN: JobKind<{ intentId: string }> = {
  name: "end-runbook-intent",
  payload: z.object({ intentId: z.string() }),
};

const REASONS: Partial<Record<PlanFault, EndReason>> = {
  denied: "policy",
  refused: "declined",
  expired: "expired",
};

/** Ends an intent that a run opened, as its first plan ended, once nothing more can come of any of its plans. */
export async function endRunIntent(services: Services, tx: Transaction, intentId: string): Promise<void> {
  const intent = await findIntent(tx.db, {}, intentId);
  if (hasEnded(intent.status) || intent.status === "verifying") return;
  const [plans, runs] = [await plansOf(tx.db, intentId), await runsOf(tx.db, intentId)];
  const isUnread = (id: string): boolean =>
    runs.some((run) => run.planId === id && !run.reportId && !run.passedOver);
  // Each of these leads here again by itself.
  if (
    plans.some(
      ({ id, status, runbook }) =>
        (isOpen(status) && runbook !== null) || (status === "sealed" && isUnread(id)),
    )
  )
    return;

  const { hold_seconds: seconds } = (await currentWorldModel(services, tx.db)).document.plans;
  const now = tx.now.getTime();
  const waits = plans.map(({ status, state, endedAt }) => {
    if (isOpen(status)) return now + RUNBOOK_LIMITS.planlessRunMinutes * 60_000;
    // A person can retry or skip a failed step only while its intent is open.
    return state.fault === "step_failed" ? (endedAt?.getTime() ?? now) + seconds * 1000 : now;
  });
  const until = Math.max(now, ...waits);
  if (until > now) return enqueue(tx, END_RUN, { intentId }, new Date(until));

  const [first] = plans;
  if (first?.status === "sealed") return wrapUpIntent(tx, intent, { actorId: SYSTEM });
  const { fault, detail = "Its runbook made no plan." } = first?.state ?? {};
  const endReason = first?.status === "cancelled" ? "interrupted" : ((fault && REASONS[fault]) ?? "failed");
  await endIntent(tx, intent, { to: "rejected", endReason, actorId: SYSTEM, reason: detail });
}

export const endRun = handle(END_RUN, (services, { intentId }) =>
  services.writer.commit((tx) => endRunIntent(services, tx, intentId)),
);
