import { LRUCache } from "lru-cache";
import type { Db, McpToolRow } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import type { ArgumentCheck } from "./check-arguments";
import { diffDefinitions, readDefinition, saysItChanges } from "./definition";
import type { ToolFindings } from "./tool-findings";
import { findLastAccepted } from "./tool-store";

interface KnownTool {
  row: McpToolRow;
  check: ArgumentCheck;
  changes: boolean;
}

/** By id, which is a hash of the definition. Only accepted ones are kept, as that is never taken back. */
const accepted = new LRUCache<string, KnownTool>({
  max: 5000,
  maxSize: 16_000_000,
  sizeCalculation: ({ row }) => row.definition.length,
});

async function know(row: McpToolRow): Promise<KnownTool> {
  // Ajv takes a tenth of a second to load, and most servers never need it.
  const { compileArgumentCheck } = await import("./check-arguments");
  const definition = readDefinition(row.definition);
  const tool = accepted.get(row.id) ?? {
    row,
    check: compileArgumentCheck(definition.inputSchema),
    changes: saysItChanges(definition),
  };
  if (row.acceptedAt) accepted.set(row.id, tool);
  return tool;
}

/** What the definition under which a tool was listed says about this call of it. */
export async function examineTool(
  db: Db,
  call: { serverId: string; toolId: string; tool: string; arguments: object },
): Promise<{ findings: ToolFindings; changes: boolean }> {
  const { serverId, toolId } = call;
  const cached = accepted.get(toolId);
  const row = cached?.row ?? (await db.mcpTool.findUnique({ where: { id: toolId } }));
  if (row?.serverId !== serverId || row.name !== call.tool)
    throw notFound("definition of this tool; list the tools again");
  const { check, changes } = cached ?? (await know(row));
  const fit = check(call.arguments);
  if (row.acceptedAt) return { findings: fit, changes };

  const before = await know(await findLastAccepted(db, row));
  const change = { toolId, diff: diffDefinitions(before.row.definition, row.definition) };
  // The agent was shown the old schema, and keeping to it must still bring the change before a person.
  const findings = fit.invalid === undefined ? fit : before.check(call.arguments);
  return { findings: { ...findings, change }, changes: changes || before.changes };
}
