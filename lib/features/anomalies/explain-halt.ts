import { QUESTIONS } from "../../engine/anomalies/kinds";
import type { Facts } from "../../engine/policy/judgement";
import type { Db } from "../../platform/database/client";
import { anomalyKindSchema } from "../audit/events/anomalies";

/** Nothing once the anomaly is too old to be kept. */
export async function explainHalt(db: Db, anomalyId: string): Promise<Facts["halt"]> {
  const row = await db.anomaly.findUnique({
    where: { id: anomalyId },
    select: { kind: true, sentence: true },
  });
  return row ? { cause: row.sentence, question: QUESTIONS[anomalyKindSchema.parse(row.kind)] } : undefined;
}
