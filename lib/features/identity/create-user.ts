import { z } from "zod";
import { roleSchema } from "../../engine/access/permissions";
import { nameSchema } from "../../engine/text";
import { command } from "../use-case/use-case";
import { issueCredential } from "./credentials";
import { issueInvitation } from "./invite-user";
import { emailSchema, insertUser, userViewSchema, viewUser } from "./users";

/** The token and the link are shown this once; a repeat under the same Idempotency-Key leaves them out. */
export const createUser = command({
  permission: "user:manage",
  input: z.object({
    name: nameSchema,
    email: emailSchema,
    role: roleSchema,
    withToken: z.boolean().default(true),
  }),
  output: userViewSchema.extend({ token: z.string().optional(), invitationUrl: z.string().optional() }),
  async commit({ services, tx, actor, input: { withToken, ...person } }) {
    const { id } = await insertUser(tx, actor.id, person);
    const token = withToken
      ? await issueCredential(tx, actor.id, { kind: "token", label: "First token", userId: id })
      : undefined;
    return { id, token: token?.secret, invitationUrl: await issueInvitation(services, tx, actor.id, id) };
  },
  respond: async ({ services }, receipt) => ({ ...(await viewUser(services.db, receipt.id)), ...receipt }),
});
