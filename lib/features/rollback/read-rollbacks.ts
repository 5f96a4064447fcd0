import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import type { Db, RollbackRow } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { CHECKPOINT_LIMITS } from "../checkpoints/limits";
import { findIntent } from "../intents/intent-store";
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
export async function awaitRollback({ services, agents }: Call<unknown>, id: string): Promise<RollbackView> {
  const { db, events, stopping } = services;
  const deadline = performance.now() + CHECKPOINT_LIMITS.rollbackWaitSeconds * 1000;
  const { intentId } = await findRollback(db, agents, id);
  const watch = events.watch([intentId], ({ type }) => type === "rollback.finished");
  try {
    for (;;) {
      const row = await findRollback(db, agents, id);
      const timeLeft = deadline - performance.now();
      if (row.finishedAt || timeLeft <= 0 || stopping.aborted) return await viewRollback(db, row);
      await watch.nextChange(timeLeft, stopping);
    }
  } finally {
    watch.stop();
  }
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
