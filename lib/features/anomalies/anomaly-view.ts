import { z } from "zod";
import type { Db, Prisma } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { anomalyKindSchema, responseSchema, reviewSchema, severitySchema } from "../audit/events/anomalies";
import { lookUpNames } from "../identity/names";
import type { AgentScope } from "../use-case/use-case";
import { seriesIdOf } from "./notebook";

const optionalText = z.string().optional();

export const anomalyViewSchema = z.object({
  id: z.string(),
  kind: anomalyKindSchema,
  /** Its kind, or `custom.` and a name. */
  detector: z.string(),
  severity: severitySchema,
  response: responseSchema,
  sentence: z.string(),
  agentId: z.string(),
  agentName: z.string(),
  agentSessionId: z.string(),
  intentId: optionalText,
  intentRef: optionalText,
  actionId: optionalText,
  /** The metric that is out of its band. */
  seriesId: optionalText,
  /** With its repeats. */
  times: z.number(),
  createdAt: z.string(),
  lastAt: z.string(),
  /** Its agent session is still halted for it. */
  halting: z.boolean(),
  review: z
    .object({ as: reviewSchema, by: z.string(), byName: z.string(), at: z.string(), reason: z.string() })
    .optional(),
});
export type AnomalyView = z.infer<typeof anomalyViewSchema>;

export async function toAnomalyViews(
  db: Db,
  rows: Prisma.AnomalyGetPayload<object>[],
): Promise<AnomalyView[]> {
  const nameOf = await lookUpNames(
    db,
    rows.flatMap(({ agentId, reviewedBy }) => [agentId, reviewedBy ?? agentId]),
  );
  const intents = await db.intent.findMany({
    where: { id: { in: rows.flatMap(({ intentId }) => intentId ?? []) } },
    select: { id: true, ref: true },
  });
  const sessions = await db.agentSession.findMany({
    where: { id: { in: rows.map(({ agentSessionId }) => agentSessionId) } },
    select: { haltAnomalyId: true },
  });
  const refs = new Map<string | null, string>(intents.map(({ id, ref }) => [id, ref]));
  const halting = new Set(sessions.map(({ haltAnomalyId }) => haltAnomalyId));
  return rows.map(({ review, reviewedBy: by, reviewedAt, reason, ...row }) =>
    anomalyViewSchema.parse({
      ...row,
      agentName: nameOf(row.agentId),
      intentId: row.intentId ?? undefined,
      intentRef: refs.get(row.intentId),
      actionId: row.actionId ?? undefined,
      seriesId: row.detector === "resources" ? seriesIdOf(row.agentId, row.topic) : undefined,
      createdAt: row.createdAt.toISOString(),
      lastAt: row.lastAt.toISOString(),
      halting: halting.has(row.id),
      review:
        by === null
          ? undefined
          : { as: review, by, byName: nameOf(by), at: reviewedAt?.toISOString(), reason },
    }),
  );
}

export async function viewAnomaly(db: Db, agent: AgentScope, id: string): Promise<AnomalyView> {
  const [view] = await toAnomalyViews(db, await db.anomaly.findMany({ where: { id, agent } }));
  if (!view) throw notFound("anomaly");
  return view;
}
