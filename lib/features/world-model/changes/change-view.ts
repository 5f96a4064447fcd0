import { z } from "zod";
import { CHANGE_TYPES } from "../../../engine/world-model/changes/request";
import { differenceSchema } from "../../../engine/world-model/compare";
import { describeDifference } from "../../../engine/world-model/describe-difference";
import type { ChangeRow, Db } from "../../../platform/database/client";
import { changeSourceSchema, changeStatusSchema } from "../../audit/events/governing";
import { lookUpNames } from "../../identity/names";
import { readJson } from "../../use-case/stored-json";
import type { Call } from "../../use-case/use-case";
import { currentNumber, lookUpVersions } from "../current-world-model";
import { visibleAgents } from "../visible-agents";
import { readRequest, reportsSchema } from "./change-store";

const optionalText = z.string().optional();

export const changeSummarySchema = z.object({
  id: z.string(),
  ref: z.string(),
  status: changeStatusSchema,
  changeType: z.enum(CHANGE_TYPES),
  source: changeSourceSchema,
  urgency: z.enum(["critical", "normal", "low"]),
  /** The requester's words. */
  description: optionalText,
  /** Remit's, such as "adds INV-100". */
  summary: z.string(),
  difference: differenceSchema,
  requesterId: z.string(),
  requesterName: z.string(),
  baseVersion: z.string(),
  /** It still waits, and other changes have come first. None of them touched what it does. */
  baseMoved: z.boolean(),
  newVersion: optionalText,
  /** Absent when a watched file's change came into force at once. */
  approvalId: optionalText,
  decidedByName: optionalText,
  /** Why it was refused, withdrawn or overtaken, or what its approver said. */
  reason: optionalText,
  backTestId: z.string(),
  createdAt: z.string(),
  closedAt: optionalText,
});
export type ChangeSummary = z.infer<typeof changeSummarySchema>;

export const changeViewSchema = changeSummarySchema.extend({
  rationale: optionalText,
  rollbackPlan: optionalText,
  reports: reportsSchema,
});
export type ChangeView = z.infer<typeof changeViewSchema>;

export async function toChangeSummaries(db: Db, rows: Omit<ChangeRow, "draft">[]): Promise<ChangeSummary[]> {
  const approvals = await db.approval.findMany({
    where: { id: { in: rows.flatMap(({ approvalId }) => approvalId ?? []) } },
    select: { id: true, decidedBy: true, reason: true },
  });
  const nameOf = await lookUpNames(db, [
    ...rows.map((row) => row.requesterId),
    ...approvals.map((row) => row.decidedBy),
  ]);
  const versionOf = await lookUpVersions(
    db,
    rows.flatMap(({ baseNumber, newNumber }) => [baseNumber, newNumber]),
  );
  const inForce = await currentNumber(db);
  return rows.map((row) => {
    const { id, ref, requesterId, backTestId } = row;
    const request = readRequest(row.request);
    const difference = readJson(differenceSchema, row.difference);
    const approval = approvals.find((each) => each.id === row.approvalId);
    return {
      id,
      ref,
      status: changeStatusSchema.parse(row.status),
      changeType: request.change_type,
      source: changeSourceSchema.parse(row.source),
      urgency: request.urgency,
      description: request.change_description,
      summary: describeDifference(difference),
      difference,
      requesterId,
      requesterName: nameOf(requesterId),
      baseVersion: versionOf(row.baseNumber),
      baseMoved: row.status === "pending" && row.baseNumber !== inForce,
      newVersion: row.newNumber === null ? undefined : versionOf(row.newNumber),
      approvalId: approval?.id,
      decidedByName: approval?.decidedBy ? nameOf(approval.decidedBy) : undefined,
      reason: approval?.reason ?? undefined,
      backTestId,
      createdAt: row.createdAt.toISOString(),
      closedAt: row.closedAt?.toISOString(),
    };
  });
}

export async function viewChange(call: Call<unknown>, id: string): Promise<ChangeView> {
  const { db } = call.services;
  const row = await db.worldModelChange.findUniqueOrThrow({ where: { id }, omit: { draft: true } });
  const [summary] = await toChangeSummaries(db, [row]);
  const { rationale, rollback_plan: rollbackPlan } = readRequest(row.request);
  const { among } = await visibleAgents(call);
  const reports = readJson(reportsSchema, row.reports);
  reports.request.affectedAgents = among(reports.request.affectedAgents);
  if (reports.postChange) reports.postChange.notified = among(reports.postChange.notified);
  return {
    ...(summary as ChangeSummary),
    rationale,
    rollbackPlan,
    reports,
  };
}
