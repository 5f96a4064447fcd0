import type { RollbackRow } from "../../platform/database/client";
import type { Transaction } from "../../platform/writer/transaction";
import { counted } from "../audit/events/event-shape";
import { lookUpNames } from "../identity/names";
import { findIntent } from "../intents/intent-store";
import { EMPTY_PLAN, reportOf } from "../rollback/stored-rollback";
import { summarise } from "../rollback/summarise";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { queueForChannels } from "./announce";
import { toDetails, type Message } from "./message";

/** Queues a message for each channel that takes rollbacks. An email to "those who may decide" goes to the agent's owner. */
export async function announceRollback(
  services: Services,
  tx: Transaction,
  { id, intentId }: RollbackRow,
): Promise<void> {
  const { agent } = await findIntent(tx.db, {}, intentId);
  const channels = await tx.db.channel.findMany({
    where: { disabledAt: null, onRollback: true, OR: [{ teamId: null }, { teamId: agent.teamId }] },
    orderBy: { id: "asc" },
  });
  const owners = agent.ownerId === null ? [] : [agent.ownerId];
  await queueForChannels(services, tx, channels, { occasion: "rollback", rollbackId: id }, owners);
}

export async function rollbackMessage({ db, publicUrl }: Services, id: string): Promise<Message> {
  const row = await db.rollback.findUniqueOrThrow({ where: { id } });
  const { intentId, actorId, undoesId } = row;
  const { ref, agent, structured, workspace } = await findIntent(db, {}, intentId);
  const report = reportOf(row) ?? EMPTY_PLAN;
  const { restored, conflicts, verified } = summarise(report);
  const counts = {
    restored: restored.length,
    conflicts: conflicts.length,
    irreversible: report.irreversible.length,
  };
  const happened = undoesId
    ? `A rollback of ${ref} was undone`
    : `${ref} was rolled back${actorId === SYSTEM ? " automatically" : ""}`;
  return {
    type: "rollback.finished",
    headline: verified ? happened : `${happened}, but not all of it succeeded`,
    link: { url: `${publicUrl}/rollbacks/${id}`, label: "Read the report" },
    details: toDetails({
      Agent: agent.name,
      Task: structured.what,
      Workspace: workspace,
      By: (await lookUpNames(db, [actorId]))(actorId),
      Outcome: `${counted(counts.restored, "path")} restored, ${counts.conflicts} left alone, ${counts.irreversible} not undone`,
    }),
    rollback: { id, intentId, intentRef: ref, agentId: agent.id, undoesId, ...counts, verified },
  };
}
