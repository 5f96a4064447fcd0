import { z } from "zod";
import { revokeCredentials } from "../identity/credentials";
import { command } from "../use-case/use-case";

/** Revokes the key or token that makes the call. */
export const disconnect = command({
  permission: "account:read",
  input: z.object({}),
  output: z.object({ id: z.string() }),
  async commit({ tx, actor }) {
    await revokeCredentials(tx, actor.id, { id: actor.credentialId });
    return { id: actor.credentialId };
  },
  respond: (_call, receipt) => Promise.resolve(receipt),
});
