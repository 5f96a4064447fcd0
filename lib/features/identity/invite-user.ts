import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import type { Transaction } from "../../platform/writer/transaction";
import type { Services } from "../services";
import { command } from "../use-case/use-case";
import { issueCredential, revokeCredentials } from "./credentials";
import { findUser } from "./users";

/** Replaces any earlier link. */
export async function issueInvitation(
  services: Services,
  tx: Transaction,
  actorId: string,
  userId: string,
): Promise<string> {
  await revokeCredentials(tx, actorId, { userId, kind: "invitation" });
  const { secret } = await issueCredential(tx, actorId, { kind: "invitation", label: "Invitation", userId });
  return `${services.publicUrl}/join?token=${secret}`;
}

/** A one-time link with which a person sets a password, be it their first or one they have forgotten. */
export const inviteUser = command({
  permission: "user:manage",
  input: z.object({ id: identifierSchema }),
  output: z.object({ id: z.string(), invitationUrl: z.string().optional() }),
  async commit({ services, tx, actor, input }) {
    const user = await findUser(tx.db, input.id);
    if (user.disabledAt) throw new RemitError("wrong_state", `${user.name} is disabled.`);
    return { id: user.id, invitationUrl: await issueInvitation(services, tx, actor.id, user.id) };
  },
  respond: (_call, receipt) => Promise.resolve(receipt),
});
