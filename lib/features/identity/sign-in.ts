import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { boundedText } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { parseInput } from "../use-case/parse-input";
import { countAttempt, forgiveAttempt } from "./attempts";
import { findUsableCredential, revokeCredentials, storeCredential } from "./credentials";
import { passwordMatches, typedPasswordSchema } from "./passwords";

const passwordInput = z.object({
  email: boundedText(LIMITS.identifierChars).trim().toLowerCase(),
  password: typedPasswordSchema,
});
const tokenInput = z.object({ token: typedPasswordSchema.trim() });

async function openSession(
  tx: Transaction,
  userId: string,
  address: string,
  tokenId?: string,
): Promise<string> {
  const session = await storeCredential(tx, { kind: "session", label: "Browser", userId, parentId: tokenId });
  const facts = { credentialId: session.id, method: tokenId ? "token" : "password" } as const;
  recordEvent(tx, { type: "user.signed_in", actorId: userId, facts, content: { address } });
  return session.secret;
}

/** Returns the secret of a new browser session. `address` is the caller's network address. */
export async function signInWithPassword(
  services: Services,
  given: unknown,
  address: string,
): Promise<string> {
  const { email, password } = parseInput(passwordInput, given);
  const attempt = { account: email, address };
  await countAttempt(services, attempt);
  const user = await services.db.user.findUnique({ where: { email } });
  const matches = await passwordMatches(password, user?.passwordHash);

  const session = await services.writer.commit(async (tx) => {
    if (!user) return undefined;
    const unchanged = { id: user.id, passwordHash: user.passwordHash, disabledAt: null };
    if (matches && (await tx.db.user.count({ where: unchanged })) === 1) {
      await forgiveAttempt(tx, attempt);
      return openSession(tx, user.id, address);
    }
    recordEvent(tx, {
      type: "user.sign_in_failed",
      actorId: SYSTEM,
      facts: { userId: user.id },
      content: { address },
    });
    return undefined;
  });
  if (!session) throw new RemitError("unauthenticated", "The email address or the password is wrong.");
  return session;
}

/** For accounts without a password, such as the one behind `REMIT_ADMIN_TOKEN`. */
export async function signInWithToken(services: Services, given: unknown, address: string): Promise<string> {
  const { token } = parseInput(tokenInput, given);
  await countAttempt(services, { address });
  return services.writer.commit(async (tx) => {
    const credential = await findUsableCredential(tx.db, tx.now, token, ["token"]);
    if (!credential?.userId)
      throw new RemitError("unauthenticated", "This is not a person's valid API token.");
    await forgiveAttempt(tx, { address });
    return openSession(tx, credential.userId, address, credential.id);
  });
}

export async function signOut(services: Services, sessionSecret: string): Promise<void> {
  await services.writer.commit(async (tx) => {
    const session = await findUsableCredential(tx.db, tx.now, sessionSecret, ["session"]);
    if (session?.userId) await revokeCredentials(tx, session.userId, { id: session.id });
  });
}
