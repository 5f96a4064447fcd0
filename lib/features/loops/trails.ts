import { z } from "zod";
import { findLoop, findLoopAhead, isBlocked, WAY_OUT, type Loop } from "../../engine/loops/find-loop";
import { EMPTY_TRAIL, follow, trailSchema, type Step, type Trail } from "../../engine/loops/trail";
import { describeLoopOf } from "../../engine/policy/rules/loops";
import { Prisma } from "../../platform/database/client";
import { queryRows, runStatement } from "../../platform/database/raw-sql";
import type { Transaction } from "../../platform/writer/transaction";
import type { RecordedAction } from "../audit/event-types";
import { recordEvent } from "../audit/record-event";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";
import { latestKnownWorldModel } from "../world-model/current-world-model";

/** A session that finishes no call for this long is not running away, and starts afresh. */
export const TRAIL_MINUTES = 30;

const DIGEST_CHARS = 20;

const rowsSchema = z.array(z.object({ state: z.string() }));
const stateSchema = trailSchema.extend({ at: z.number() });

/** Subagents that work side by side each make a call once, which is no repetition. */
export const callDigestOf = (fingerprint: string, worker = ""): string =>
  fingerprint.slice(0, DIGEST_CHARS) + worker;

async function readTrail({ db, now }: Transaction, agentSessionId: string): Promise<Trail> {
  const [row] = rowsSchema.parse(
    await queryRows(db, Prisma.sql`SELECT "state" FROM "Trail" WHERE "agentSessionId" = ${agentSessionId}`),
  );
  const state = row && readJson(stateSchema, row.state);
  return state && now.getTime() - state.at < TRAIL_MINUTES * 60_000 ? state : EMPTY_TRAIL;
}

/** The loop that this call would carry on. */
export async function loopAhead(
  services: Services,
  tx: Transaction,
  agentSessionId: string,
  call: string,
): Promise<Loop | undefined> {
  const { loopsBlockedAt } = await latestKnownWorldModel(services);
  return findLoopAhead(await readTrail(tx, agentSessionId), call, loopsBlockedAt);
}

export interface FinishedCall {
  agentSessionId: string;
  intentId: string;
  actionId: string;
  actorId: string;
  action: RecordedAction;
  step: Step;
}

/** Adds a call to its session's trail. If it is part of a loop, gives what to tell the agent. */
export async function extendTrail(
  services: Services,
  tx: Transaction,
  { agentSessionId, intentId, actionId, actorId, action, step }: FinishedCall,
): Promise<string | undefined> {
  const { loopsBlockedAt } = await latestKnownWorldModel(services);
  const before = await readTrail(tx, agentSessionId);
  const trail = follow(before, { call: step.call, ok: step.ok, result: step.result?.slice(0, DIGEST_CHARS) });
  const state = JSON.stringify({ at: tx.now.getTime(), ...trail });
  await runStatement(
    tx.db,
    Prisma.sql`INSERT INTO "Trail" ("agentSessionId", "state") VALUES (${agentSessionId}, ${state})
      ON CONFLICT ("agentSessionId") DO UPDATE SET "state" = excluded."state"`,
  );
  const loop = findLoop(trail, loopsBlockedAt);
  if (!loop) return undefined;
  if (!findLoopAhead(before, step.call))
    recordEvent(tx, {
      type: "action.looped",
      actorId,
      intentId,
      facts: { actionId, ...loop },
      content: { action },
    });
  const next = isBlocked(loop, loopsBlockedAt) ? " Remit will deny it from now on." : "";
  return `Remit: ${describeLoopOf(loop, action)} ${WAY_OUT}${next}`;
}

/** After a new request, doing the same again may be just what is wanted. */
export async function forgetTrail(tx: Transaction, agentSessionId: string): Promise<void> {
  await runStatement(tx.db, Prisma.sql`DELETE FROM "Trail" WHERE "agentSessionId" = ${agentSessionId}`);
}
