import { z } from "zod";
import { changesNothing } from "../../engine/plans/resources";
import type { Db, Prisma } from "../../platform/database/client";
import { readVerdictEvents } from "../decisions/verdict";
import { PERFORM_ACTION } from "../execution/operation";
import type { Intent } from "../intents/intent-store";
import { hasOpenPlan } from "../plans/plans-of-intent";
import { readJson } from "../use-case/stored-json";
import type { Verification } from "./verification";

const AGAIN = "Complete the intent again once the work is done.";

const STEP_OF_ACTION = /^action\.(decided|settled|started|finished)$/;
const factsSchema = z.object({ actionId: z.string() });

async function includesWork(db: Db, where: Prisma.ActionWhereInput): Promise<boolean> {
  const actions = await db.action.findMany({ where });
  const verdictOf = await readVerdictEvents(db, actions);
  return actions
    .map(verdictOf)
    .some(({ facts, content }) => facts.purpose !== "check" && !content.effects.every(changesNothing));
}

/** Found through their jobs, since actions have no index by intent. */
async function beingPerformed(db: Db): Promise<string[]> {
  const jobs = await db.job.findMany({ where: { kind: PERFORM_ACTION.name }, select: { payload: true } });
  return jobs.map(({ payload }) => readJson(PERFORM_ACTION.payload, payload).actionId);
}

/** Why this attempt can no longer vouch for the intent, whatever its checks find. */
export async function whyVoid(db: Db, intent: Intent, attempt: Verification): Promise<string | undefined> {
  const intentId = intent.id;
  if (intent.status !== "verifying") return `The intent ended as ${intent.status} first.`;
  if (intent.session.haltedAt) return "The agent session is halted, so no check can run.";

  const events = await db.event.findMany({
    where: { intentId, seq: { gt: attempt.sinceSeq } },
    select: { type: true, payload: true },
  });
  const happened = (types: RegExp): boolean => events.some(({ type }) => types.test(type));
  if (intent.rollbackId || happened(/^rollback\./))
    return `Work was rolled back while the checks ran. ${AGAIN}`;
  if (happened(/^(intent\.revised|checks\.frozen)$/)) return `More was asked while the checks ran. ${AGAIN}`;
  if (await hasOpenPlan(db, intentId)) return `A plan was begun while the checks ran. ${AGAIN}`;

  const active = events
    .filter(({ type }) => STEP_OF_ACTION.test(type))
    .map(({ payload }) => readJson(factsSchema, payload).actionId);
  const workedOn = await includesWork(db, {
    intentId,
    OR: [
      { id: { in: active }, state: { notIn: ["held", "denied"] } },
      { id: { in: await beingPerformed(db) }, state: { in: ["queued", "started"] } },
    ],
  });
  return workedOn || happened(/^sandbox\.applied$/)
    ? `Work went on while the checks ran. ${AGAIN}`
    : undefined;
}
