import { holdersOf } from "../../../engine/access/permissions";
import type { Transaction } from "../../../platform/writer/transaction";
import { counted } from "../../audit/events/event-shape";
import { queueForChannels } from "../../notifications/announce";
import { toDetails, type Message } from "../../notifications/message";
import type { Services } from "../../services";
import { readJson } from "../../use-case/stored-json";
import { findingsIn, scanReportSchema } from "./scan-store";

/** To each channel that takes escalations for all teams. An email to "those who may decide" goes to managers and admins. */
export async function escalateScan(services: Services, tx: Transaction, scanId: string): Promise<void> {
  const channels = await tx.db.channel.findMany({
    where: { disabledAt: null, onEscalation: true, teamId: null },
    orderBy: { id: "asc" },
  });
  const managers = await tx.db.user.findMany({
    where: { disabledAt: null, role: { in: holdersOf("world-model:decide") } },
  });
  await queueForChannels(
    services,
    tx,
    channels,
    { occasion: "scan", scanId },
    managers.map(({ id }) => id),
  );
}

export async function scanMessage({ db, publicUrl }: Services, id: string): Promise<Message> {
  const row = await db.scan.findUniqueOrThrow({ where: { id } });
  const report = readJson(scanReportSchema, row.report ?? "");
  const said = (count: number): string | undefined => (count > 0 ? String(count) : undefined);
  const findings = findingsIn(report);
  return {
    type: "scan.escalated",
    headline: `The scan for hidden state has ${counted(findings, "finding")}`,
    link: { url: `${publicUrl}/world-model/scans/${id}`, label: "Read the findings" },
    details: toDetails({
      "Without a stored version": said(report.counts.untraced_decision),
      "Not the same on replay": said(report.counts.unreplayed_decision),
      "Agents without the current rules": said(report.counts.unbriefed_agent),
      "Unlisted rule or memory files": said(report.counts.unlisted_file),
    }),
    scan: { id, findings },
  };
}
