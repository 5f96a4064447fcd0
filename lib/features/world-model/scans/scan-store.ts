import { z } from "zod";
import type { WorldModel } from "../../../engine/world-model/world-model";
import { newId } from "../../../platform/ids";
import type { Transaction } from "../../../platform/writer/transaction";
import { SYSTEM } from "../../use-case/actor";
import { enqueue } from "../../use-case/job";
import { RUN_SCAN } from "../jobs";
import { daysBefore } from "../limits";

const optionalText = z.string().optional();

const findingKindSchema = z.enum([
  "untraced_decision",
  "unreplayed_decision",
  "unbriefed_agent",
  "unlisted_file",
]);

export const findingSchema = z.object({
  kind: findingKindSchema,
  message: z.string(),
  agentId: optionalText,
  /** An example, where the finding stands for several actions. */
  intentId: optionalText,
  actionId: optionalText,
  path: optionalText,
});
export type Finding = z.infer<typeof findingSchema>;

export const scanReportSchema = z.object({
  version: z.string(),
  verdicts: z.number(),
  replayed: z.number(),
  /** Made by another engine, or resting on what the log has redacted or does not keep. They are still traced. */
  unreplayable: z.number(),
  /** Those that acted in the period. */
  agents: z.number(),
  workspaces: z.number(),
  /** Of remote agents, gone, or too large to search whole. */
  workspacesNotCovered: z.number(),
  counts: z.record(findingKindSchema, z.number()),
  byAgent: z.record(z.string(), z.number()),
  findings: z.array(findingSchema),
  /** The invariants in prose that have no current attestation. */
  unattested: z.array(z.string()),
  escalated: z.boolean(),
});
export type ScanReport = z.infer<typeof scanReportSchema>;

export const findingsIn = ({ counts }: Pick<ScanReport, "counts">): number =>
  Object.values(counts).reduce((a, b) => a + b, 0);

const PERIOD_DAYS = { daily: 1, weekly: 7, monthly: 30 } as const;

export const scanDaysOf = ({ policies }: WorldModel): number =>
  PERIOD_DAYS[policies.invariant_compliance.audit_frequency];

/** When the last scan began, or else the installation. */
export async function lastScannedAt(db: Transaction["db"]): Promise<Date> {
  const last = await db.scan.findFirst({ orderBy: { id: "desc" }, select: { createdAt: true } });
  return (
    last ??
    (await db.worldModel.findFirstOrThrow({ orderBy: { number: "asc" }, select: { createdAt: true } }))
  ).createdAt;
}

/** It reaches back at least to the one before it, so that no decision falls between two. One under way is joined. */
export async function queueScan(tx: Transaction, requesterId: string, days: number): Promise<{ id: string }> {
  const running = await tx.db.scan.findFirst({ where: { state: "running" }, select: { id: true } });
  if (running) return running;
  const since = new Date(
    Math.min(daysBefore(tx.now, days).getTime(), (await lastScannedAt(tx.db)).getTime()),
  );
  const id = newId();
  await tx.db.scan.createMany({ data: { id, state: "running", requesterId, since, createdAt: tx.now } });
  enqueue(tx, RUN_SCAN, { id });
  return { id };
}

export async function startScanIfDue(tx: Transaction, model: WorldModel): Promise<void> {
  const days = scanDaysOf(model);
  if ((await lastScannedAt(tx.db)) <= daysBefore(tx.now, days)) await queueScan(tx, SYSTEM, days);
}
