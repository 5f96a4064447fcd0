import { z } from "zod";
import type { Action } from "../../engine/action";
import { isWithin } from "../../engine/effects/paths";
import { hasEnded, intentStatusSchema, type IntentStatus } from "../../engine/intent/lifecycle";
import type { Db } from "../../platform/database/client";
import type { Transaction } from "../../platform/writer/transaction";
import { sessionIdSchema, type OpeningRequest } from "../intents/assess-request";
import { openIntent } from "../intents/create-intent";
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

export interface LatestIntent {
  id: string;
  status: IntentStatus;
  endReason: string | null;
  workspace: string;
  agentSessionId: string;
  session: { name: string | null };
}

/** The intent that a conversation is under, or was last under. `name` may be a subagent's. A draft does not count. */
export async function findLatestIntent(
  db: Db,
  agentId: string,
  name: string,
): Promise<LatestIntent | undefined> {
  const session = await db.agentSession.findUnique({
    where: { name_agentId: { name, agentId } },
    select: { id: true },
  });
  const agentSessionId =
    session?.id ??
    (await db.subagent.findUnique({ where: { agentId_name: { agentId, name } } }))?.agentSessionId;
  const row =
    agentSessionId &&
    (await db.intent.findFirst({
      where: { agentSessionId, status: { not: "draft" } },
      orderBy: { id: "desc" },
      select: {
        id: true,
        status: true,
        endReason: true,
        workspace: true,
        agentSessionId: true,
        session: { select: { name: true } },
      },
    }));
  return row ? { ...row, status: intentStatusSchema.parse(row.status) } : undefined;
}

export function isOpen(intent: LatestIntent | undefined): boolean {
  return intent !== undefined && !hasEnded(intent.status);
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
  watchForSilence(tx, opened.id, tx.now);
  return opened;
}

/** The same for each attempt at a call, however the agent describes it. */
export function fingerprintOf({ keys }: Services, { type, parameters }: Action): string {
  return fingerprint(keys.fingerprinting, type, parameters);
}
