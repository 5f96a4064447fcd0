import type { Db, McpToolRow } from "../../platform/database/client";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";

/** Of the tool of that name. Its first definition was accepted on sight, so there is always one. */
export function findLastAccepted(
  db: Db,
  { serverId, name }: Pick<McpToolRow, "serverId" | "name">,
): Promise<McpToolRow> {
  return db.mcpTool.findFirstOrThrow({
    where: { serverId, name, acceptedAt: { not: null } },
    orderBy: { acceptedAt: "desc" },
  });
}

/** False when there was nothing to accept. What was accepted before stays so. */
export async function acceptDefinition(tx: Transaction, toolId: string, actorId: string): Promise<boolean> {
  const tool = await tx.db.mcpTool.findFirst({
    where: { id: toolId, acceptedAt: null },
    include: { server: true },
  });
  if (!tool) return false;
  await tx.db.mcpTool.updateMany({ where: { id: toolId }, data: { acceptedAt: tx.now } });
  recordEvent(tx, {
    type: "mcp.tool_accepted",
    actorId,
    facts: { agentId: tool.server.agentId, toolId },
    content: { server: tool.server.name, tool: tool.name },
  });
  return true;
}
