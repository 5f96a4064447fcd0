import { z } from "zod";
import { DAY_MS } from "../../engine/days";
import { ENDED_STATUSES } from "../../engine/intent/lifecycle";
import type { Content } from "../../platform/checkpoints/checkpoints";
import { pathChangeSchema, type PathChange } from "../../platform/checkpoints/entry";
import { Prisma, type Db } from "../../platform/database/client";
import { queryIds } from "../../platform/database/raw-sql";
import { recordEvent } from "../audit/record-event";
import { planOf } from "../rollback/stored-rollback";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { readJson } from "../use-case/stored-json";
import { currentWorldModel } from "../world-model/current-world-model";
import { changesOf, dumpsOf, NO_CHANGES, NO_SNAPSHOT } from "./stored-checkpoint";

const ROWS_AT_ONCE = 500;
/** Making room stops at this share of the budget, so that it is not needed again at once. */
const ROOMY_SHARE = 0.7;

const contentOf = (changes: readonly PathChange[]): Content[] =>
  changes.flatMap(({ before, after }) =>
    [before, after].flatMap((entry) => (entry && "hash" in entry ? entry : [])),
  );

async function wantedContent(db: Db): Promise<Content[]> {
  const checkpoints = await db.checkpoint.findMany({
    where: { before: { not: null }, OR: [{ before: NO_SNAPSHOT }, { dumps: { not: null } }] },
    select: { changes: true, dumps: true },
  });
  const rollbacks = await db.rollback.findMany({ where: { expiredAt: null }, select: { plan: true } });
  const runs = await db.sandboxRun.findMany({ where: { expiredAt: null }, select: { changes: true } });
  return [
    ...checkpoints.flatMap((row) => [...dumpsOf(row), ...contentOf(changesOf(row)?.paths ?? [])]),
    ...rollbacks.flatMap((row) => contentOf(planOf(row)?.changes ?? [])),
    ...runs.flatMap(({ changes }) => contentOf(readJson(z.array(pathChangeSchema), changes))),
  ];
}

/** Gives the bytes that the store still uses. */
async function collect({ db, localHost }: Services, expired: string[]): Promise<number> {
  const snapshots = await queryIds(
    db,
    Prisma.sql`SELECT "before" AS "id" FROM "Checkpoint" WHERE "before" <> ${NO_SNAPSHOT}
      UNION SELECT "after" FROM "Checkpoint" WHERE "before" IS NOT NULL AND "after" IS NOT NULL`,
  );
  return localHost.checkpoints.collect({ snapshots, content: await wantedContent(db), expired });
}

/** The list of what an action changed stays. Gives the snapshots that were let go. */
function expire(
  { writer }: Services,
  where: Prisma.CheckpointWhereInput,
  cause: "age" | "budget",
): Promise<string[]> {
  return writer.commit(async (tx) => {
    const rows = await tx.db.checkpoint.findMany({
      where: { before: { not: null }, ...where },
      select: { actionId: true, before: true, after: true },
      orderBy: { actionId: "asc" },
      take: ROWS_AT_ONCE,
    });
    if (rows.length === 0) return [];
    const actionId = { in: rows.map((row) => row.actionId) };
    await tx.db.checkpoint.deleteMany({ where: { actionId, changes: NO_CHANGES } });
    await tx.db.checkpoint.updateMany({
      where: { actionId },
      data: { before: null, after: null, dumps: null },
    });
    recordEvent(tx, { type: "checkpoints.expired", actorId: SYSTEM, facts: { count: rows.length, cause } });
    return rows.flatMap(({ before, after }) => [before ?? "", after ?? ""]);
  });
}

async function expireAll(...request: Parameters<typeof expire>): Promise<string[]> {
  const expired: string[] = [];
  for (let some = await expire(...request); some.length > 0; some = await expire(...request))
    expired.push(...some);
  return expired;
}

/** Rollbacks and sandbox runs hold content too. Gives how many let go of it. */
function expireHolders(
  { writer }: Services,
  where: { createdAt?: { lt: Date }; intentId?: { in: string[] } },
): Promise<number> {
  return writer.commit(async ({ db, now }) => {
    const change = { where: { ...where, expiredAt: null }, data: { expiredAt: now } };
    return (await db.rollback.updateMany(change)).count + (await db.sandboxRun.updateMany(change)).count;
  });
}

export async function expireOldCheckpoints(services: Services): Promise<void> {
  const { keepDays } = (await currentWorldModel(services, services.db)).checkpoints;
  const oldestKept = services.now().getTime() - keepDays * DAY_MS;
  const expired = await expireAll(services, { endsAt: { lt: oldestKept } }, "age");
  const holders = await expireHolders(services, { createdAt: { lt: new Date(oldestKept) } });
  if (expired.length + holders > 0) await collect(services, expired);
}

/** An open intent, or one whose rollback or review is under way, never loses a checkpoint to the budget. */
function oldestEnded(db: Db, count: number): Promise<string[]> {
  return queryIds(
    db,
    Prisma.sql`SELECT i."id" FROM "Intent" i
      WHERE i."status" IN (${Prisma.join(ENDED_STATUSES)}) AND i."rollbackId" IS NULL
        AND i."id" IN (SELECT "intentId" FROM "Checkpoint" WHERE "before" IS NOT NULL
          UNION SELECT "intentId" FROM "SandboxRun" WHERE "expiredAt" IS NULL)
        AND NOT EXISTS (SELECT 1 FROM "Approval" a WHERE a."intentId" = i."id" AND a."status" = 'pending')
      ORDER BY i."endedAt" LIMIT ${count}`,
  );
}

async function evict(services: Services): Promise<void> {
  const { budgetBytes } = (await currentWorldModel(services, services.db)).checkpoints;
  const atFirst = await services.localHost.checkpoints.bytesInUse();
  const enough = Math.min(atFirst, budgetBytes) * ROOMY_SHARE;
  let inUse = await collect(services, []);
  for (let count = 1; inUse > enough; count = Math.min(count * 2, ROWS_AT_ONCE)) {
    const intentId = { in: await oldestEnded(services.db, count) };
    if (intentId.in.length === 0) return;
    await expireHolders(services, { intentId });
    inUse = await collect(services, await expireAll(services, { intentId }, "budget"));
  }
}

const evictions = new WeakMap<Services, Promise<void>>();

/** Lets go of the checkpoints of the intents that ended longest ago. Callers that come meanwhile share the work. */
export function makeRoom(services: Services): Promise<void> {
  const eviction = evictions.get(services) ?? evict(services).finally(() => evictions.delete(services));
  evictions.set(services, eviction);
  return eviction;
}
