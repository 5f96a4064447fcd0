// The loops for which hooks and the MCP firewall are denying calls, for people to see and lift.
import { z } from "zod";
import { findLoopAhead, isBlocked } from "../../engine/loops/find-loop";
import type { Db } from "../../platform/database/client";
import { redactText } from "../../platform/redaction/redact";
import type { Transaction } from "../../platform/writer/transaction";
import type { Verdict } from "../decisions/verdict";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";
import { currentWorldModel } from "../world-model/current-world-model";
import { toTrail } from "./trails";

const storedSchema = z.object({ call: z.string(), message: z.string(), at: z.string() });
export type ToolBlock = Omit<z.infer<typeof storedSchema>, "call">;

/** Does nothing unless a loop is among the reasons for the denial. */
export async function noteToolBlock(
  { db, now }: Transaction,
  agentSessionId: string,
  call: string,
  denial: Verdict,
): Promise<void> {
  const reason = denial.reasons.find(({ rule }) => rule === "loop.blocked");
  if (!reason) return;
  const block = JSON.stringify({ call, message: redactText(reason.message), at: now.toISOString() });
  await db.trail.updateMany({ where: { agentSessionId }, data: { block } });
}

/** By agent session, of these or of all. A block stands for as long as its call would be denied again. */
export async function findToolBlocks(
  services: Services,
  db: Db,
  among?: string[],
): Promise<Map<string, ToolBlock>> {
  const { loopsBlockedAt } = await currentWorldModel(services, db);
  const rows = await db.trail.findMany({
    where: { agentSessionId: among && { in: among }, block: { not: null } },
  });
  const blocks = new Map<string, ToolBlock>();
  for (const { agentSessionId, state, block } of rows) {
    if (block === null) continue;
    const { call, message, at } = readJson(storedSchema, block);
    const loop = findLoopAhead(toTrail(state, services.now()), call, loopsBlockedAt);
    if (loop && isBlocked(loop, loopsBlockedAt)) blocks.set(agentSessionId, { message, at });
  }
  return blocks;
}

/** Keeps the search for all of them short. */
export async function sweepToolBlocks(services: Services, { db }: Transaction): Promise<void> {
  const standing = await findToolBlocks(services, db);
  const noted = await db.trail.findMany({
    where: { block: { not: null } },
    select: { agentSessionId: true },
  });
  const over = noted.map(({ agentSessionId }) => agentSessionId).filter((id) => !standing.has(id));
  await db.trail.updateMany({ where: { agentSessionId: { in: over } }, data: { block: null } });
}
