import { z } from "zod";
import type { Db } from "../../platform/database/client";
import { lookUpNames } from "../identity/names";

/** The scope of the pause that covers every agent. Any other is an agent's id. */
export const ALL_AGENTS = "all";

export const pauseViewSchema = z.object({
  at: z.string(),
  by: z.string(),
  byName: z.string(),
  reason: z.string().optional(),
});
export type PauseView = z.infer<typeof pauseViewSchema>;

/** By scope: the pauses of these agents, and that of all. */
export async function viewPauses(db: Db, agentIds: readonly string[]): Promise<Map<string, PauseView>> {
  const rows = await db.pause.findMany({ where: { scope: { in: [ALL_AGENTS, ...agentIds] } } });
  if (rows.length === 0) return new Map();
  const nameOf = await lookUpNames(
    db,
    rows.map(({ pausedBy }) => pausedBy),
  );
  return new Map(
    rows.map(({ scope, pausedAt, pausedBy, reason }) => [
      scope,
      { at: pausedAt.toISOString(), by: pausedBy, byName: nameOf(pausedBy), reason: reason ?? undefined },
    ]),
  );
}
