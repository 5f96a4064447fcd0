import { z } from "zod";
import type { Action } from "../../engine/action";
import { isWithin } from "../../engine/effects/paths";
import { hasEnded, intentStatusSchema } from "../../engine/intent/lifecycle";
import { Prisma, type Db } from "../../platform/database/client";
import { queryRows } from "../../platform/database/raw-sql";
import type { Transaction } from "../../platform/writer/transaction";
import { sessionIdSchema, type OpeningRequest } from "../intents/assess-request";
import { openIntent } from "../intents/create-intent";
import { findIntent, type Intent } from "../intents/intent-store";
import type { Services } from "../services";
import type { Actor } from "../use-case/actor";
import { fingerprint } from "../use-case/idempotency";
import { enqueue, type JobKind } from "../use-case/job";

/** After this long without an event, a conversation's intent is completed. */
export const SILENCE_MINUTES = 120;

export const COMPLETE_WHEN_SILENT: JobKind<{ intentId: string }> = {
  name: "complete-when-silent",
  payload: z.object({ intentId: z.string() }),
};

export const conversationInput = z.object({ sessionId: sessionIdSchema });

const latestRowsSchema = z.array(
  z.object({
    id: z.string(),
    status: intentStatusSchema,
    endReason: z.string().nullable(),
    workspace: z.string(),
    agentSessionId: z.string(),
    sessionName: z.string(),
    byHooks: z.coerce.boolean(),
  }),
);
export type LatestIntent = z.output<typeof latestRowsSchema>[number];

/**
 * The intent that a conversation is under, or was last under. `name` may be a subagent's, and a draft does not
 * count. It is one raw query, since every tool call waits for it.
 */
export async function findLatestIntent(
  db: Db,
  agentId: string,
  name: string,
): Promise<LatestIntent | undefined> {
  const rows = await queryRows(
    db,
    Prisma.sql`
    SELECT i."id", i."status", i."endReason", i."workspace", i."agentSessionId", i."byHooks",
      s."name" AS "sessionName"
    FROM "Intent" i
    JOIN "AgentSession" s ON s."id" = i."agentSessionId"
    WHERE i."status" <> 'draft' AND i."agentSessionId" = COALESCE(
      (SELECT "id" FROM "AgentSession" WHERE "name" = ${name} AND "agentId" = ${agentId}),
      (SELECT "agentSessionId" FROM "Subagent" WHERE "name" = ${name} AND "agentId" = ${agentId}))
    ORDER BY i."id" DESC LIMIT 1`,
  );
  return latestRowsSchema.parse(rows)[0];
}

export async function findOpenIntent(db: Db, agentId: string, name: string): Promise<Intent | undefined> {
  const latest = await findLatestIntent(db, agentId, name);
  return latest && !hasEnded(latest.status) ? findIntent(db, {}, latest.id) : undefined;
}

/** An agent changes folder as it works, which does not move its workspace. */
export function workspaceFor(folder: string, latest: LatestIntent | undefined): string {
  return latest && isWithin(folder, latest.workspace) ? latest.workspace : folder;
}

export function watchForSilence(tx: Transaction, intentId: string, lastHeard: Date): void {
  enqueue(tx, COMPLETE_WHEN_SILENT, { intentId }, new Date(lastHeard.getTime() + SILENCE_MINUTES * 60_000));
}

export async function openConversationIntent(
  { services, tx, actor }: { services: Services; tx: Transaction; actor: Actor },
  request: OpeningRequest,
  place: { sessionId: string; workspace: string },
): Promise<{ id: string }> {
  const opened = await openIntent(services, tx, actor, request, place);
  await tx.db.intent.updateMany({ where: { id: opened.id }, data: { byHooks: true } });
  watchForSilence(tx, opened.id, tx.now);
  return opened;
}

/** The same for each attempt at a call, however the agent describes it. Roles share a session, so a handoff's are its own. */
export function fingerprintOf(
  { keys }: Services,
  { type, parameters }: Action,
  handoff?: { id: string },
): string {
  return fingerprint(keys.fingerprinting, handoff ? `${handoff.id} ${type}` : type, parameters);
}
