import { halts, KIND_NAMES } from "../../engine/anomalies/kinds";
import type { Transaction } from "../../platform/writer/transaction";
import { queueForChannels } from "../notifications/announce";
import { toDetails, type Message } from "../notifications/message";
import type { Services } from "../services";
import { viewAnomaly } from "./anomaly-view";

/** To each channel that takes anomalies. A halt needs a person, so it also goes where escalations do. */
export async function announceAnomaly(
  services: Services,
  tx: Transaction,
  { anomalyId, agentId, halted }: { anomalyId: string; agentId: string; halted: boolean },
): Promise<void> {
  const { teamId, ownerId } = await tx.db.agent.findUniqueOrThrow({ where: { id: agentId } });
  const channels = await tx.db.channel.findMany({
    where: { disabledAt: null, OR: [{ teamId: null }, { teamId }] },
    orderBy: { id: "asc" },
  });
  const takers = channels.filter(
    ({ onAnomaly, onEscalation }) => onAnomaly === true || (halted && onEscalation),
  );
  await queueForChannels(
    services,
    tx,
    takers,
    { occasion: "anomaly", anomalyId },
    ownerId === null ? [] : [ownerId],
  );
}

export async function anomalyMessage({ db, publicUrl }: Services, id: string): Promise<Message> {
  const {
    kind,
    severity,
    response,
    agentId,
    agentName,
    intentId = null,
    intentRef,
    actionId = null,
    sentence,
  } = await viewAnomaly(db, {}, id);
  const run = intentRef ?? "an agent session";
  return {
    type: "anomaly.detected",
    headline: `${KIND_NAMES[kind]}: ${halts(response) ? `${run} was halted` : `a warning about ${run}`}`,
    link: { url: `${publicUrl}/anomalies/${id}`, label: "Review it in Remit" },
    details: toDetails({ Agent: agentName, Found: sentence }),
    anomaly: { id, kind, severity, response, agentId, intentId, actionId },
  };
}
