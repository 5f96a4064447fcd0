import { z } from "zod";
import { evidenceReportSchema } from "../../../engine/world-model/changes/evidence";
import { writeRequestSchema, type WriteRequest } from "../../../engine/world-model/changes/request";
import { differenceSchema, type Difference } from "../../../engine/world-model/compare";
import { problemSchema } from "../../../engine/world-model/problem";
import type { ChangeRow, Db } from "../../../platform/database/client";
import { notFound } from "../../../platform/errors";
import type { Transaction } from "../../../platform/writer/transaction";
import { closeApproval, findApproval } from "../../approvals/approval-store";
import type { changeStatusSchema } from "../../audit/events/governing";
import { recordEvent } from "../../audit/record-event";
import { readJson } from "../../use-case/stored-json";

export type ChangeStatus = z.infer<typeof changeStatusSchema>;

const at = z.string();
const agentsSchema = z.array(z.object({ id: z.string(), name: z.string() }));

/** What each of the six phases found. The last three come with the approval. */
export const reportsSchema = z.object({
  request: z.object({
    at,
    /** The agents whose rules it changes, and those that the requester named. */
    affectedAgents: agentsSchema,
    notes: z.array(z.string()),
  }),
  evidence: evidenceReportSchema.extend({ at }),
  validation: z.object({
    at,
    /** The version that it was validated on. */
    against: z.string(),
    invariants: z.number(),
    enforced: z.number(),
    /** Only those that the change brings. */
    warnings: z.array(problemSchema),
  }),
  snapshot: z.object({ at, snapshotId: z.string(), restoreTested: z.boolean() }).optional(),
  update: z
    .object({
      at,
      from: z.string(),
      to: z.string(),
      /** Other changes came first, and it was made and validated again on top of them. */
      rebased: z.boolean(),
    })
    .optional(),
  postChange: z
    .object({
      at,
      yamlHash: z.string(),
      invariants: z.number(),
      warnings: z.number(),
      notified: agentsSchema,
    })
    .optional(),
});
export type Reports = z.infer<typeof reportsSchema>;

export interface Change extends Omit<ChangeRow, "request" | "difference" | "reports"> {
  /** Without `proposed_change.yaml`, which is `draft`. */
  request: WriteRequest;
  difference: Difference;
  reports: Reports;
}

/** Redaction may have lengthened the prose past its limits, so a stored request is not checked against them. */
export const readRequest = (json: string): WriteRequest =>
  readJson(z.custom<z.output<typeof writeRequestSchema>>(), json);

export async function findChange(db: Db, idOrRef: string): Promise<Change> {
  const where = /^MWR-/i.test(idOrRef) ? { ref: idOrRef.toUpperCase() } : { id: idOrRef };
  const row = await db.worldModelChange.findUnique({ where });
  if (!row) throw notFound("change request");
  return {
    ...row,
    request: readRequest(row.request),
    difference: readJson(differenceSchema, row.difference),
    reports: readJson(reportsSchema, row.reports),
  };
}

export async function idsAwaitingApproval(db: Db): Promise<string[]> {
  const waiting = await db.worldModelChange.findMany({
    where: { status: "pending" },
    select: { difference: true },
  });
  return waiting.flatMap(({ difference }) => readJson(differenceSchema, difference).added);
}

export const replacesWhole = (changeType: string): boolean =>
  changeType === "replace_model" || changeType === "restore_snapshot";

export async function closeChange(
  tx: Transaction,
  { id, ref, approvalId }: Pick<Change, "id" | "ref" | "approvalId">,
  status: Exclude<ChangeStatus, "pending">,
  actorId: string,
): Promise<void> {
  await tx.db.worldModelChange.updateMany({ where: { id }, data: { status, closedAt: tx.now } });
  const unapproved = approvalId === null || undefined;
  recordEvent(tx, {
    type: "world_model.change_closed",
    actorId,
    facts: { changeId: id, ref, status, unapproved },
  });
}

/** Ends a waiting change without a vote. */
export async function dropChange(
  tx: Transaction,
  change: Pick<Change, "id" | "ref" | "approvalId">,
  { status, ...closing }: { status: "withdrawn" | "stale"; actorId: string; reason: string },
): Promise<void> {
  await closeApproval(tx, await findApproval(tx.db, {}, change.approvalId ?? ""), {
    status: "withdrawn",
    ...closing,
  });
  await closeChange(tx, change, status, closing.actorId);
}
