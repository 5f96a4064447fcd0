import { z } from "zod";
import { halts, isSterner, milderOf, SEVERITIES, type AnomalyResponse } from "../../engine/anomalies/kinds";
import { ANOMALY_LIMITS } from "../../engine/anomalies/limits";
import { responseTo } from "../../engine/anomalies/policy";
import { DAY_MS, MINUTE_MS } from "../../engine/days";
import type { WorldModel } from "../../engine/world-model/world-model";
import { Prisma } from "../../platform/database/client";
import { queryRows } from "../../platform/database/raw-sql";
import { newId } from "../../platform/ids";
import { redactText } from "../../platform/redaction/redact";
import type { Transaction } from "../../platform/writer/transaction";
import { responseSchema, severitySchema } from "../audit/events/anomalies";
import { recordEvent } from "../audit/record-event";
import { storable } from "../execution/record-result";
import { haltSession } from "../intents/halt-intent";
import { findIntent } from "../intents/intent-store";
import { startRollback } from "../rollback/start-rollback";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { announceAnomaly } from "./announce-anomaly";
import { recount } from "./anomaly-counts";
import type { Sighting, Spot } from "./notebook";

const agentRowsSchema = z.tuple([z.object({ mode: z.string(), location: z.string() })]);

const detectorOf = ({ custom, finding }: Sighting): string =>
  custom === undefined ? finding.kind : `custom.${custom}`;

/** What it would lead to at most, going by the world model alone. */
export function utmostResponse(
  { finding, custom }: Sighting,
  worldModel: WorldModel,
): AnomalyResponse | "off" {
  return responseTo(finding, worldModel.document.anomalies, { custom, shadow: false });
}

interface Order {
  anomalyId: string;
  response: AnomalyResponse;
  reason: string;
  keepDays: number;
}

async function respond(tx: Transaction, { agentSessionId, intentId }: Spot, order: Order): Promise<void> {
  const { anomalyId, response, reason, keepDays } = order;
  if (response === "checkpoint" || response === "throttle") {
    const lasts = response === "throttle" ? ANOMALY_LIMITS.throttleMinutes * MINUTE_MS : keepDays * DAY_MS;
    const [key, terms] = [
      { agentSessionId, response },
      { anomalyId, until: new Date(tx.now.getTime() + lasts) },
    ];
    await tx.db.restraint.upsert({
      where: { agentSessionId_response: key },
      create: { ...key, ...terms },
      update: terms,
    });
  }
  if (!halts(response) || intentId === null) return;
  const intent = await findIntent(tx.db, {}, intentId);
  const isNew = await haltSession(tx, intent, { actorId: SYSTEM, reason, anomalyId });
  if (isNew && response === "roll_back" && intent.rollbackId === null)
    await startRollback(tx, intent, {
      actorId: SYSTEM,
      reason,
      cause: { anomalyId },
      request: { attributedOnly: true, unattended: true },
    });
}

/** Only what the circumstances allow. A session with no intent could not be resumed, and so is never halted. */
async function responseFor(
  { db }: Transaction,
  sighting: Sighting,
  worldModel: WorldModel,
): Promise<AnomalyResponse | "off"> {
  const { finding, custom, spot } = sighting;
  const [agent] = agentRowsSchema.parse(
    await queryRows(db, Prisma.sql`SELECT "mode", "location" FROM "Agent" WHERE "id" = ${spot.agentId}`),
  );
  const response = responseTo(finding, worldModel.document.anomalies, {
    custom,
    shadow: agent.mode === "shadow",
  });
  if (response === "off") return response;
  const isLocal = agent.location === "local";
  if (response === "checkpoint" && !isLocal) return "warn";
  if (spot.intentId === null) return milderOf(response, "throttle");
  if (response !== "roll_back") return response;
  const { byHooks, changedFiles, status } = await db.intent.findUniqueOrThrow({
    where: { id: spot.intentId },
  });
  return isLocal && !byHooks && changedFiles && status !== "completed" ? response : "halt";
}

/**
 * Records a sighting and responds to it. A repeat joins the anomaly that nobody has reviewed yet, and is announced
 * only if it is graver.
 */
export async function raiseAnomaly(
  services: Services,
  tx: Transaction,
  worldModel: WorldModel,
  sighting: Sighting,
): Promise<void> {
  const { db, now } = tx;
  const response = await responseFor(tx, sighting, worldModel);
  if (response === "off") return;
  const { finding, spot, reading, concludes } = sighting;
  const { kind, severity } = finding;
  const { agentId, agentSessionId, intentId, actionId, seq: lastSeq } = spot;
  const same = { agentSessionId, detector: detectorOf(sighting), kind, topic: storable(finding.topic) };
  const latest = await db.anomaly.findFirst({ where: same, orderBy: { id: "desc" } });
  const isWorse =
    !latest || SEVERITIES.indexOf(severity) > SEVERITIES.indexOf(severitySchema.parse(latest.severity));
  // A custom detector is shown the same actions again and again.
  if (latest && latest.lastSeq >= lastSeq + Number(isWorse)) return;
  const isRecent =
    latest && now.getTime() - latest.lastAt.getTime() < ANOMALY_LIMITS.repeatMinutes * MINUTE_MS;
  const open = isRecent && latest.review === null ? latest : undefined;
  const id = open?.id ?? newId();
  const isGraver = !open || isWorse || isSterner(response, responseSchema.parse(open.response));
  // A halt that comes again after it was lifted is news too.
  const isNews =
    isGraver ||
    (halts(response) && (await db.agentSession.count({ where: { id: agentSessionId, haltedAt: null } })) > 0);

  const sentence = storable(redactText(finding.sentence));
  const told = { severity, response, sentence, intentId, actionId };
  const last = { lastSeq, lastAt: now };
  if (open)
    await db.anomaly.updateMany({
      where: { id },
      data: {
        times: open.times + (concludes ? 0 : 1),
        ...last,
        ...(concludes && open.actionId === actionId && { sentence }),
        ...(isNews && told),
      },
    });
  else
    await db.anomaly.create({
      data: { id, agentId, times: 1, createdAt: now, ...same, ...last, ...told },
    });
  await recount(db, open ? [open] : [], [{ agentId, detector: same.detector, review: null, lastAt: now }]);
  if (reading) reading.anomalyId = id;
  if (isNews) {
    const about = {
      anomalyId: id,
      kind,
      detector: same.detector,
      agentId,
      agentSessionId,
      atActionId: actionId ?? undefined,
    };
    const facts = { ...about, severity, response, worldModelVersion: worldModel.version };
    recordEvent(tx, {
      type: "anomaly.detected",
      actorId: SYSTEM,
      intentId,
      facts,
      content: { sentence },
    });
    if (response !== "record")
      await announceAnomaly(services, tx, { anomalyId: id, agentId, halted: halts(response) });
  }
  await respond(tx, spot, {
    anomalyId: id,
    response,
    reason: sentence,
    keepDays: worldModel.document.anomalies.keep_days,
  });
}
