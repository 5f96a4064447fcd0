import { z } from "zod";
import type { Objection } from "../../engine/gateway/objection";
import { limitsOf, type AgentLimits } from "../../engine/gateway/policy";
import { hasEnded, intentStatusSchema } from "../../engine/intent/lifecycle";
import type { WorldModel } from "../../engine/world-model/world-model";
import { Prisma, type Db } from "../../platform/database/client";
import { queryRows } from "../../platform/database/raw-sql";
import { budgetOf, modeSchema } from "../agents/agents";
import { ALL_AGENTS } from "../agents/pauses";
import { explainHalt } from "../anomalies/explain-halt";
import type { Services } from "../services";
import type { Actor } from "../use-case/actor";
import { worldModelNumbered } from "../world-model/current-world-model";

/** Requests that name no session share this one, for each agent. */
export const DEFAULT_SESSION = "default";

export interface Caller {
  actor: Actor;
  /** The client's own name for the session, as its hooks give it. */
  sessionName: string;
  subagent: string | undefined;
  /** For an agent in a role, whose own session has no intent. */
  intentId?: string;
}

/** Everything about a caller that can change and that an admission depends on. */
export interface Standing {
  /** Undefined until the session's first request or prompt. */
  agentSessionId: string | undefined;
  /** The session's latest intent, unless it has ended. */
  intentId: string | null;
  shadow: boolean;
  /** It holds in shadow mode too. */
  stop: Objection | undefined;
  limits: AgentLimits;
  worldModel: WorldModel;
}

const flag = z.coerce.boolean();

const rowsSchema = z.array(
  z.object({
    mode: modeSchema,
    budget: z.string().nullable(),
    paused: flag,
    halted: flag,
    haltAnomalyId: z.string().nullable(),
    anyHalted: flag,
    agentSessionId: z.string().nullable(),
    intentId: z.string().nullable(),
    status: intentStatusSchema.nullable(),
    worldModelNumber: z.coerce.number(),
  }),
);

function stopOf(row: z.output<typeof rowsSchema>[number], sessionName: string): Objection | undefined {
  if (row.paused) return { rule: "agent.paused", message: "This agent is paused until a person resumes it." };
  if (row.halted)
    return { rule: "session.halted", message: "This session is halted until a person resumes it." };
  // Some clients never name their session, and no agent leaves a halt behind that way.
  if (sessionName !== DEFAULT_SESSION || !row.anyHalted) return undefined;
  const message = "A session of this agent is halted, and this request does not name another.";
  return { rule: "session.halted", message };
}

/** Undefined once the key has been revoked. */
export async function readStanding(
  services: Services,
  db: Db,
  { actor, sessionName }: Caller,
): Promise<Standing | undefined> {
  const rows = await queryRows(
    db,
    Prisma.sql`
    SELECT a."mode", a."budget", s."id" AS "agentSessionId", i."id" AS "intentId", i."status",
      s."haltedAt" IS NOT NULL AS "halted", s."haltAnomalyId",
      EXISTS (SELECT 1 FROM "AgentSession" h WHERE h."agentId" = a."id" AND h."haltedAt" IS NOT NULL
        AND h."haltAnomalyId" IS NULL) AS "anyHalted",
      EXISTS (SELECT 1 FROM "Pause" p WHERE p."scope" IN (${ALL_AGENTS}, a."id")) AS "paused",
      (SELECT MAX("number") FROM "WorldModel") AS "worldModelNumber"
    FROM "Credential" c
    JOIN "Agent" a ON a."id" = c."agentId"
    LEFT JOIN "AgentSession" s ON s."id" = COALESCE(
      (SELECT "id" FROM "AgentSession" WHERE "name" = ${sessionName} AND "agentId" = a."id"),
      (SELECT "agentSessionId" FROM "Subagent" WHERE "name" = ${sessionName} AND "agentId" = a."id"))
    LEFT JOIN "Intent" i ON i."id" = (
      SELECT "id" FROM "Intent" WHERE "agentSessionId" = s."id" AND "status" <> 'draft' ORDER BY "id" DESC LIMIT 1)
    WHERE c."id" = ${actor.credentialId} AND c."revokedAt" IS NULL`,
  );
  const [row] = rowsSchema.parse(rows);
  if (!row) return undefined;
  const worldModel = await worldModelNumbered(services, db, row.worldModelNumber);
  const stop = stopOf(row, sessionName);
  // No model can be reached to ask the question, so the client shows it.
  const halt = row.haltAnomalyId === null ? undefined : await explainHalt(db, row.haltAnomalyId);
  if (stop && halt) stop.told = `${stop.message} ${halt.cause} The agent is to ask you: “${halt.question}”`;
  return {
    agentSessionId: row.agentSessionId ?? undefined,
    intentId: row.status === null || hasEnded(row.status) ? null : row.intentId,
    shadow: row.mode === "shadow",
    stop,
    limits: limitsOf(worldModel.document.gateway, actor.id, budgetOf(row)),
    worldModel,
  };
}
