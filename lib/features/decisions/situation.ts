import { LRUCache } from "lru-cache";
import { z } from "zod";
import { intentStatusSchema } from "../../engine/intent/lifecycle";
import { structuredIntentSchema } from "../../engine/intent/structured-intent";
import { judge } from "../../engine/policy/judge";
import { readsSecret, type Facts, type JudgedAgent, type Judgement } from "../../engine/policy/judgement";
import type { WorldModel } from "../../engine/world-model/world-model";
import { Prisma, type Db } from "../../platform/database/client";
import { queryRows } from "../../platform/database/raw-sql";
import type { Transaction } from "../../platform/writer/transaction";
import { modeSchema } from "../agents/agents";
import { ALL_AGENTS } from "../agents/pauses";
import { grantsSchema } from "../intents/intent-store";
import { moveIntent } from "../intents/move-intent";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";
import { worldModelNumbered } from "../world-model/current-world-model";
import type { Examination } from "./examine-action";

const termsSchema = z.object({
  structured: structuredIntentSchema.pick({ constraints: true, expectedBehavior: true }),
  grants: grantsSchema,
});
type Terms = z.output<typeof termsSchema>;

/** By `Intent.stamp`, so an entry cannot go stale. The engine keeps its matchers by these objects. */
const termsByStamp = new LRUCache<string, Terms>({ maxSize: 32_000_000 });

async function readTerms(db: Db, id: string): Promise<Terms> {
  const select = { stamp: true, structured: true, grants: true };
  const { stamp, structured, grants } = await db.intent.findUniqueOrThrow({ where: { id }, select });
  const terms = {
    structured: readJson(termsSchema.shape.structured, structured),
    grants: readJson(grantsSchema, grants),
  };
  termsByStamp.set(stamp, terms, { size: structured.length + grants.length });
  return terms;
}

const flag = z.coerce.boolean();

const rowsSchema = z.array(
  z.object({
    id: z.string(),
    status: intentStatusSchema,
    hasActed: flag,
    revision: z.coerce.number(),
    requesterId: z.string().nullable(),
    stamp: z.string(),
    rollingBack: flag,
    changedFiles: z.coerce.number(),
    agentSessionId: z.string(),
    halted: flag,
    paused: flag,
    secretRead: flag,
    profile: z.string(),
    mode: modeSchema,
    worldModelNumber: z.coerce.number(),
  }),
);

/** Everything about an intent that can change and that a judgement depends on. */
export type Situation = z.output<typeof rowsSchema>[number] &
  Terms & {
    worldModel: WorldModel;
    /** Set while an action is first judged: how many the intent had before it. */
    earlierActions?: number;
  };

/** Read inside the commit, in one query however many intents: no decision rests on a cached halt or grant. */
export async function readSituations(
  services: Services,
  tx: Pick<Transaction, "db">,
  intentIds: readonly string[],
): Promise<(intentId: string) => Situation> {
  const rows = await queryRows(
    tx.db,
    Prisma.sql`
    SELECT i."id", i."status", i."hasActed", i."revision", i."requesterId", i."stamp",
      i."rollbackId" IS NOT NULL AS "rollingBack", i."changedFiles",
      i."agentSessionId", s."haltedAt" IS NOT NULL AS "halted", s."secretRead",
      a."profile", a."mode",
      EXISTS (SELECT 1 FROM "Pause" p WHERE p."scope" IN (${ALL_AGENTS}, a."id")) AS "paused",
      (SELECT MAX("number") FROM "WorldModel") AS "worldModelNumber"
    FROM "Intent" i
    JOIN "AgentSession" s ON s."id" = i."agentSessionId"
    JOIN "Agent" a ON a."id" = i."agentId"
    WHERE i."id" IN (${Prisma.join([...new Set(intentIds)])})`,
  );

  const situations = new Map<string, Situation>();
  for (const row of rowsSchema.parse(rows)) {
    const { structured, grants } = termsByStamp.get(row.stamp) ?? (await readTerms(tx.db, row.id));
    const worldModel = await worldModelNumbered(services, tx.db, row.worldModelNumber);
    situations.set(row.id, Object.assign(row, { structured, grants, worldModel }));
  }
  return (intentId) => {
    const situation = situations.get(intentId);
    if (!situation) throw new Error(`Intent ${intentId} has vanished`);
    return situation;
  };
}

function limitReached({
  earlierActions = 0,
  changedFiles,
  worldModel: { limits },
}: Situation): Facts["spent"] {
  if (earlierActions >= limits.actionsPerIntent) return "actionsPerIntent";
  return changedFiles >= limits.changedFiles ? "changedFiles" : undefined;
}

export interface Ruling {
  judgement: Judgement;
  /** The facts that are not in the log or the effects already. The time is the event's. */
  circumstances: Partial<Facts> & Pick<JudgedAgent, "roots">;
}

export function rule(
  services: Services,
  tx: Transaction,
  situation: Situation,
  examination: Examination,
  approved?: true,
): Ruling {
  const { site, action, effects, neighbours, execution, validatorReasons } = examination;
  const { status, halted, paused, grants, structured, profile, mode, worldModel, secretRead } = situation;
  const { constraints, expectedBehavior } = structured;
  const { roots, worktrees } = neighbours ?? {};
  const now = tx.now.toISOString();
  const recorded = {
    secretRead,
    execution,
    worktrees,
    validatorReasons,
    approved,
    checkpoint: examination.checkpoint?.facts,
    rollingBack: situation.rollingBack || undefined,
    spent: limitReached(situation),
  };
  const judgement = judge({
    action,
    effects,
    intent: { status, halted, workspace: site.workspace, constraints, grants, expectedBehavior },
    agent: { profile, mode, paused, home: site.home, roots },
    worldModel,
    facts: { now, remit: services.remit, ...recorded },
  });
  return { judgement, circumstances: { roots, ...recorded } };
}

/** What an allowed action means for its intent and session. Most of the time, nothing. */
export async function noteAllowed(
  tx: Transaction,
  situation: Situation,
  judgement: Judgement,
  actorId: string,
): Promise<void> {
  if (!situation.hasActed) {
    await tx.db.intent.updateMany({ where: { id: situation.id }, data: { hasActed: true } });
    situation.hasActed = true;
  }
  if (situation.status === "approved") await moveIntent(tx, situation, { to: "executing", actorId });

  if (readsSecret(judgement) && !situation.secretRead) {
    await tx.db.agentSession.updateMany({
      where: { id: situation.agentSessionId },
      data: { secretRead: true },
    });
    situation.secretRead = true;
  }
}
