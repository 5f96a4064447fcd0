import { z } from "zod";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";
import { invalidField } from "../use-case/parse-input";
import { command } from "../use-case/use-case";
import { countAttempt, forgiveAttempt } from "./attempts";
import { revokeCredentials } from "./credentials";
import { hashPassword, newPasswordSchema, passwordMatches, typedPasswordSchema } from "./passwords";
import { findUser } from "./users";

/** Ends the person's other sessions and open links, in case the old password was known to someone else. */
export async function storePassword(
  tx: Transaction,
  userId: string,
  passwordHash: string,
  keepCredentialId?: string,
): Promise<void> {
  const { email } = await tx.db.user.update({ where: { id: userId }, data: { passwordHash } });
  recordEvent(tx, { type: "user.password_set", actorId: userId, facts: { userId } });
  await forgiveAttempt(tx, { account: email });
  const others = { userId, kind: { in: ["session", "invitation"] }, id: { not: keepCredentialId } };
  await revokeCredentials(tx, userId, others);
}

export const changePassword = command({
  permission: "account:manage",
  input: z.object({ currentPassword: typedPasswordSchema.default(""), password: newPasswordSchema }),
  output: z.object({ id: z.string() }),
  async prepare({ services, actor, input }) {
    const { email, passwordHash } = await findUser(services.db, actor.id);
    if (passwordHash) {
      await countAttempt(services, { account: email });
      if (!(await passwordMatches(input.currentPassword, passwordHash)))
        throw invalidField("currentPassword", "is wrong");
    }
    return hashPassword(input.password);
  },
  async commit({ tx, actor, prepared }) {
    await storePassword(tx, actor.id, prepared, actor.credentialId);
    return { id: actor.id };
  },
  respond: (_call, receipt) => Promise.resolve(receipt),
});
