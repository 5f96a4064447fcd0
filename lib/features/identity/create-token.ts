import { z } from "zod";
import { nameSchema } from "../../engine/text";
import { command } from "../use-case/use-case";
import { issueCredential } from "./credentials";

/** An API token for the caller's own account, shown this once. */
export const createToken = command({
  permission: "account:manage",
  input: z.object({ label: nameSchema.default("API token") }),
  output: z.object({ id: z.string(), token: z.string().optional() }),
  async commit({ tx, actor, input }) {
    const { id, secret } = await issueCredential(tx, actor.id, {
      kind: "token",
      label: input.label,
      userId: actor.id,
    });
    return { id, token: secret };
  },
  respond: (_call, receipt) => Promise.resolve(receipt),
});
