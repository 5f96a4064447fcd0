import type { AnomalyPolicy } from "../../engine/anomalies/policy";
import { DAY_MS } from "../../engine/days";
import { Prisma } from "../../platform/database/client";
import { runStatement } from "../../platform/database/raw-sql";
import type { Transaction } from "../../platform/writer/transaction";
import { firstSeqSince } from "../audit/first-seq-since";
import { CURSOR, keyOf } from "./states";

/** Their events stay in the log. An anomaly stays for as long as a session is halted for it. */
export async function sweepAnomalies(
  { db, now }: Transaction,
  { keep_days: days }: AnomalyPolicy,
): Promise<void> {
  const oldest = new Date(now.getTime() - days * DAY_MS);
  await runStatement(
    db,
    Prisma.sql`DELETE FROM "Reading" WHERE "seriesId" IN (SELECT "id" FROM "Series") AND "seq" < ${await firstSeqSince(db, oldest)}`,
  );
  await db.series.deleteMany({ where: { lastAt: { lt: oldest.getTime() } } });
  await db.detectorState.deleteMany({
    where: { writtenAt: { lt: oldest.getTime() }, key: { not: keyOf(CURSOR, "") } },
  });
  await db.restraint.deleteMany({ where: { until: { lt: now } } });
  const halted = await db.agentSession.findMany({
    where: { haltAnomalyId: { not: null } },
    select: { haltAnomalyId: true },
  });
  const halting = halted.flatMap(({ haltAnomalyId }) => haltAnomalyId ?? []);
  await db.anomaly.deleteMany({ where: { lastAt: { lt: oldest }, id: { notIn: halting } } });
}
