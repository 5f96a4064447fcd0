import { z } from "zod";
import type { Db } from "../../platform/database/client";
import { agentViewSchema, viewAgent } from "../agents/agents";
import { issueCredential } from "../identity/credentials";
import { command } from "../use-case/use-case";
import { agentRequestSchema } from "./agent-request";
import { registerAgent } from "./register-agent";

export const connectedAgentSchema = z.object({
  agent: agentViewSchema,
  /** Local roots or shadow mode wait for an admin. */
  approvalId: z.string().optional(),
});

export async function viewConnectedAgent(
  db: Db,
  agentId: string,
): Promise<z.infer<typeof connectedAgentSchema>> {
  const waiting = await db.approval.findFirst({ where: { agentId, kind: "agent", status: "pending" } });
  return { agent: await viewAgent(db, {}, agentId), approvalId: waiting?.id };
}

export const CONNECTION_KEY_LABEL = "remit connect";

/** Registers an agent that the caller owns, or updates it, and gives a key for it, shown this once. */
export const connectAgent = command({
  permission: "agent:register",
  input: agentRequestSchema,
  output: connectedAgentSchema.extend({ key: z.string().optional() }),
  async commit({ services, tx, actor, input }) {
    const agentId = await registerAgent(services, tx, actor, input);
    const { secret } = await issueCredential(tx, actor.id, {
      kind: "key",
      label: CONNECTION_KEY_LABEL,
      agentId,
    });
    return { id: agentId, key: secret };
  },
  respond: async ({ services }, { id, key }) => ({ ...(await viewConnectedAgent(services.db, id)), key }),
});
