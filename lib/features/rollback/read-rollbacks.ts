import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import type { Db, RollbackRow } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { CHECKPOINT_LIMITS } from "../checkpoints/limits";
import { findIntent } from "../intents/intent-store";
import { longPoll } from "../use-case/long-poll";
import { byId, newestFirst, pageInput, pageOf, toPage } from "../use-case/paging";
import { query, type AgentScope, type Call } from "../use-case/use-case";
import { rollbackViewSchema, viewRollback, type RollbackView } from "./rollback-view";

export async function findRollback(db: Db, agent: AgentScope, id: string): Promise<RollbackRow> {
  const row = await db.rollback.findUnique({ where: { id } });
  if (!row || (await db.intent.count({ where: { id: row.intentId, agent } })) === 0)
    throw notFound("rollback");
  return row;
}

/** Its report once it has finished, or how it stands when the wait is over. */
export async function awaitRollback(call: Call<unknown>, id: string): Promise<RollbackView> {
  const { db, stopping } = call.services;
  const look = (): Promise<RollbackRow> => findRollback(db, call.agents, id);
  const row = await longPoll(
    { ...call, signal: stopping },
    {
      intentId: (await look()).intentId,
      seconds: CHECKPOINT_LIMITS.rollbackWaitSeconds,
      matters: ({ type }) => type === "rollback.finished",
      look,
      isSettled: ({ finishedAt }) => finishedAt !== null,
    },
  );
  return viewRollback(db, row);
}

export const getRollback = query({
  permission: "change:read",
  input: z.object({ id: identifierSchema }),
  output: rollbackViewSchema,
  read: async ({ services: { db }, agents, input }) =>
    viewRollback(db, await findRollback(db, agents, input.id)),
});

export const listRollbacks = query({
  permission: "change:read",
  input: pageInput.extend({ id: identifierSchema }),
  output: pageOf(rollbackViewSchema),
  async read({ services: { db }, agents, input }) {
    const { id: intentId } = await findIntent(db, agents, input.id);
    const rows = await db.rollback.findMany(newestFirst(input, { intentId }));
    return toPage(rows, input.limit, byId, (shown) => Promise.all(shown.map((row) => viewRollback(db, row))));
  },
});
