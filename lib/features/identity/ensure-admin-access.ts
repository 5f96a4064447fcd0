import { sha256 } from "../../platform/hashing";
import type { Transaction } from "../../platform/writer/transaction";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { issueCredential, revokeCredentials } from "./credentials";
import { needsFirstAdmin } from "./one-time-links";
import { changeUser, insertUser } from "./users";

/** Not an email address, so no person can ever take it. */
const HEADLESS_ADMIN = "admin";
const LABEL = "REMIT_ADMIN_TOKEN";

export interface AdminAccess {
  /** Present while there is no admin. Each start replaces the link before it. */
  setupUrl?: string;
  adminTokenRevoked?: boolean;
}

export function ensureAdminAccess(services: Services, adminToken: string | undefined): Promise<AdminAccess> {
  return services.writer.commit(async (tx) => {
    await revokeCredentials(tx, SYSTEM, { kind: "setup" });
    if (adminToken) return adoptAdminToken(tx, adminToken);
    if (!(await needsFirstAdmin(tx.db))) return {};
    const { secret } = await issueCredential(tx, SYSTEM, { kind: "setup", label: "First start" });
    return { setupUrl: `${services.publicUrl}/setup?token=${secret}` };
  });
}

/** A new value replaces the one before and restores the account, which is the way back in after a lockout. */
async function adoptAdminToken(tx: Transaction, secret: string): Promise<AdminAccess> {
  const known = await tx.db.credential.findUnique({ where: { hash: sha256(secret) } });
  if (known) return { adminTokenRevoked: known.revokedAt !== null };

  const admin =
    (await tx.db.user.findUnique({ where: { email: HEADLESS_ADMIN } })) ??
    (await insertUser(tx, SYSTEM, { name: HEADLESS_ADMIN, email: HEADLESS_ADMIN, role: "admin" }));
  if (admin.disabledAt || admin.role !== "admin") {
    await changeUser(tx, SYSTEM, admin.id, { role: "admin", disabledAt: null });
  }
  await revokeCredentials(tx, SYSTEM, { userId: admin.id, label: LABEL });
  await issueCredential(tx, SYSTEM, { kind: "token", label: LABEL, userId: admin.id, secret });
  return {};
}
