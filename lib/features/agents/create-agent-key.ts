import { z } from "zod";
import { identifierSchema, nameSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { issueCredential } from "../identity/credentials";
import { command } from "../use-case/use-case";
import { findAgent } from "./agents";

/** A further key, shown this once. Earlier keys work until they are revoked. */
export const createAgentKey = command({
  permission: "agent:connect",
  input: z.object({ id: identifierSchema, label: nameSchema.default("Key") }),
  output: z.object({ id: z.string(), key: z.string().optional() }),
  async commit({ tx, actor, agents, input }) {
    const agent = await findAgent(tx.db, agents, input.id);
    if (agent.disabledAt) throw new RemitError("wrong_state", `${agent.name} is disabled.`);
    if (agent.owner?.disabledAt) {
      throw new RemitError("wrong_state", `${agent.name}'s owner is disabled. Give it another owner first.`);
    }
    const { id, secret } = await issueCredential(tx, actor.id, {
      kind: "key",
      label: input.label,
      agentId: agent.id,
    });
    return { id, key: secret };
  },
  respond: (_call, receipt) => Promise.resolve(receipt),
});
