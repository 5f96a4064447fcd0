import { z } from "zod";
import { identifierSchema } from "../../../engine/text";
import type { Db, ScanRow } from "../../../platform/database/client";
import { notFound } from "../../../platform/errors";
import { lookUpNames } from "../../identity/names";
import { byId, newestFirst, pageInput, pageOf, toPage } from "../../use-case/paging";
import { readJson } from "../../use-case/stored-json";
import { command, query, type Call } from "../../use-case/use-case";
import { currentWorldModel } from "../current-world-model";
import { GOVERNANCE_LIMITS } from "../limits";
import { findingsIn, queueScan, scanDaysOf, scanReportSchema } from "./scan-store";

const scanSummarySchema = z.object({
  id: z.string(),
  state: z.enum(["running", "finished"]),
  /** `system` for one that fell due. */
  requesterId: z.string(),
  requesterName: z.string(),
  since: z.string(),
  createdAt: z.string(),
  finishedAt: z.string().optional(),
  findings: z.number().optional(),
});
const scanViewSchema = scanSummarySchema.extend({ report: scanReportSchema.optional() });
export type ScanView = z.infer<typeof scanViewSchema>;

async function toScanViews(db: Db, rows: ScanRow[]): Promise<ScanView[]> {
  const nameOf = await lookUpNames(
    db,
    rows.map(({ requesterId }) => requesterId),
  );
  return rows.map(({ id, requesterId, ...row }) => {
    const report = row.report === null ? undefined : readJson(scanReportSchema, row.report);
    return {
      id,
      state: scanSummarySchema.shape.state.parse(row.state),
      requesterId,
      requesterName: nameOf(requesterId),
      since: row.since.toISOString(),
      createdAt: row.createdAt.toISOString(),
      finishedAt: row.finishedAt?.toISOString(),
      findings: report && findingsIn(report),
      report,
    };
  });
}

async function viewScan({ services: { db } }: Call<unknown>, { id }: { id: string }): Promise<ScanView> {
  const [view] = await toScanViews(db, await db.scan.findMany({ where: { id } }));
  if (!view) throw notFound("scan");
  return view;
}

export const startScan = command({
  permission: "world-model:decide",
  input: z.object({ days: z.int().min(1).max(GOVERNANCE_LIMITS.backTestDays).optional() }),
  output: scanViewSchema,
  commit: async ({ services, tx, actor, input }) =>
    queueScan(tx, actor.id, input.days ?? scanDaysOf(await currentWorldModel(services, tx.db))),
  respond: viewScan,
});

export const listScans = query({
  permission: "world-model:review",
  input: pageInput,
  output: pageOf(scanSummarySchema),
  read: async ({ services: { db }, input }) =>
    toPage(await db.scan.findMany(newestFirst(input, {})), input.limit, byId, async (shown) =>
      (await toScanViews(db, shown)).map((view) => scanSummarySchema.parse(view)),
    ),
});

export const getScan = query({
  permission: "world-model:review",
  input: z.object({ id: identifierSchema }),
  output: scanViewSchema,
  read: (call) => viewScan(call, call.input),
});
