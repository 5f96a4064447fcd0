// A client with hooks shows Remit an MCP call twice: the hook comes first, and then the firewall.
import { z } from "zod";
import type { Action } from "../../engine/action";
import { Prisma, type Db } from "../../platform/database/client";
import { queryRows, runStatement } from "../../platform/database/raw-sql";
import { canonicalJson, sha256 } from "../../platform/hashing";
import type { Services } from "../services";
import { fingerprint } from "../use-case/idempotency";
import { MCP_LIMITS } from "./limits";

/** What Cursor's hook is taken to call a server that it does not name. */
const UNNAMED = "mcp";
/** Copilot CLI cuts `server-tool` to this length, also for its hook. */
const CUT_NAME_CHARS = 64;

export const argumentsDigestOf = (given: object): string => sha256(canonicalJson(given));

/** Clients join the two names, and replace what a model's API would refuse, each in their own way. */
function twinKeyOf({ keys }: Services, agentId: string, names: string, argumentsDigest: string): string {
  const letters = names.replace(/[^a-z\d]/gi, "").toLowerCase();
  return fingerprint(keys.fingerprinting, "twin", [agentId, letters, argumentsDigest]);
}

export function twinKeyOfHook(services: Services, agentId: string, action: Action): string | undefined {
  if (action.type !== "mcp_call") return undefined;
  const { server, tool, arguments: given } = action.parameters;
  return twinKeyOf(services, agentId, server + tool, argumentsDigestOf(given));
}

const rowsSchema = z.array(
  z.object({ actionId: z.string(), intentId: z.string(), agentSessionId: z.string(), time: z.string() }),
);
export type EarlierCall = z.output<typeof rowsSchema>[number];

async function findAllowed(db: Db, condition: Prisma.Sql): Promise<EarlierCall | undefined> {
  const rows = await queryRows(
    db,
    Prisma.sql`
    SELECT c."actionId", a."intentId", c."agentSessionId", e."time"
    FROM "ToolCall" c JOIN "Action" a ON a."id" = c."actionId" JOIN "Event" e ON e."seq" = a."verdictSeq"
    WHERE ${condition} AND a."state" = 'allowed' ORDER BY a."verdictSeq" DESC LIMIT 1`,
  );
  return rowsSchema.parse(rows)[0];
}

/** The latest such call that a hook has just allowed, and that the firewall has not yet seen. */
export async function findTwin(
  services: Services,
  agentId: string,
  call: { server: string; tool: string; argumentsDigest: string },
): Promise<EarlierCall | undefined> {
  const whole = `${call.server}-${call.tool}`;
  const spellings = new Set([whole, whole.slice(0, CUT_NAME_CHARS), UNNAMED + call.tool]);
  const keys = [...spellings].map((names) => twinKeyOf(services, agentId, names, call.argumentsDigest));
  const twin = await findAllowed(services.db, Prisma.sql`c."twinKey" IN (${Prisma.join(keys)})`);
  const isFresh = twin && services.now().getTime() - Date.parse(twin.time) < MCP_LIMITS.twinMinutes * 60_000;
  return isFresh ? twin : undefined;
}

/** False when another call has taken it meanwhile. */
export async function claimTwin(db: Db, { actionId }: EarlierCall): Promise<boolean> {
  const claim = Prisma.sql`UPDATE "ToolCall" SET "twinKey" = NULL WHERE "actionId" = ${actionId} AND "twinKey" IS NOT NULL`;
  return (await runStatement(db, claim)) > 0;
}

/** A call of this tool that went to the server, and that has no result yet. */
export function findUnfinished(
  db: Db,
  { actionId, serverId, tool }: { actionId: string; serverId: string; tool: string },
): Promise<EarlierCall | undefined> {
  return findAllowed(
    db,
    Prisma.sql`c."actionId" = ${actionId} AND EXISTS (SELECT 1 FROM "McpCall" m
      WHERE m."serverId" = ${serverId} AND m."actionId" = c."actionId" AND m."tool" = ${tool})`,
  );
}
