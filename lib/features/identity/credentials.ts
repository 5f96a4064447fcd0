import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { CredentialRow, Db, Prisma } from "../../platform/database/client";
import { sha256 } from "../../platform/hashing";
import { newId } from "../../platform/ids";
import { redactText } from "../../platform/redaction/redact";
import type { Transaction } from "../../platform/writer/transaction";
import { credentialKindSchema } from "../audit/event-types";
import { recordEvent } from "../audit/record-event";

export type CredentialKind = z.infer<typeof credentialKindSchema>;

export const LIFETIMES = { sessionHours: 12, invitationHours: 7 * 24, setupHours: 24 } as const;

/** The prefix lets redaction and secret scanners recognise each kind. */
const KINDS: Record<CredentialKind, { prefix: string; lifetimeHours?: number }> = {
  token: { prefix: "rmt_t_" },
  key: { prefix: "rmt_k_" },
  session: { prefix: "rmt_s_", lifetimeHours: LIFETIMES.sessionHours },
  invitation: { prefix: "rmt_i_", lifetimeHours: LIFETIMES.invitationHours },
  setup: { prefix: "rmt_a_", lifetimeHours: LIFETIMES.setupHours },
};

export const credentialViewSchema = z.object({ id: z.string(), label: z.string(), createdAt: z.string() });

export function toCredentialView({
  id,
  label,
  createdAt,
}: CredentialRow): z.infer<typeof credentialViewSchema> {
  return { id, label, createdAt: createdAt.toISOString() };
}

export interface NewCredential {
  kind: CredentialKind;
  label: string;
  userId?: string;
  agentId?: string;
  parentId?: string | undefined;
  /** Only for a value that the installation's owner chose. */
  secret?: string;
}

/** The secret exists only in the returned value. It is random enough that a fast hash protects it. */
export async function storeCredential(
  tx: Transaction,
  credential: NewCredential,
): Promise<{ id: string; secret: string }> {
  const { prefix, lifetimeHours } = KINDS[credential.kind];
  const { secret = prefix + randomBytes(32).toString("base64url"), label, ...holder } = credential;
  const expiresAt = lifetimeHours ? new Date(tx.now.getTime() + lifetimeHours * 3_600_000) : null;
  const { id } = await tx.db.credential.create({
    data: {
      ...holder,
      id: newId(),
      label: redactText(label),
      hash: sha256(secret),
      createdAt: tx.now,
      expiresAt,
    },
  });
  return { id, secret };
}

export async function issueCredential(
  tx: Transaction,
  actorId: string,
  credential: NewCredential,
): Promise<{ id: string; secret: string }> {
  const issued = await storeCredential(tx, credential);
  const { kind, label, userId, agentId } = credential;
  const facts = { credentialId: issued.id, kind, holderId: userId ?? agentId ?? null };
  recordEvent(tx, { type: "credential.issued", actorId, facts, content: { label } });
  return issued;
}

export function usableAt(now: Date): Prisma.CredentialWhereInput {
  return { revokedAt: null, AND: { OR: [{ expiresAt: null }, { expiresAt: { gt: now } }] } };
}

export function findUsableCredential(
  db: Db,
  now: Date,
  secret: string,
  kinds: CredentialKind[],
): Promise<Prisma.CredentialGetPayload<{ include: { user: true; agent: true } }> | null> {
  return db.credential.findFirst({
    where: { hash: sha256(secret), kind: { in: kinds }, ...usableAt(now) },
    include: { user: true, agent: true },
  });
}

/** Revokes every match, and the browser sessions that were opened with them. */
export async function revokeCredentials(
  tx: Transaction,
  actorId: string,
  where: Prisma.CredentialWhereInput,
): Promise<void> {
  for (const credential of await tx.db.credential.findMany({ where: { AND: [where, usableAt(tx.now)] } })) {
    const { id, label, userId, agentId } = credential;
    const { count } = await tx.db.credential.updateMany({
      where: { id, revokedAt: null },
      data: { revokedAt: tx.now },
    });
    if (count === 0) continue;
    const facts = {
      credentialId: id,
      kind: credentialKindSchema.parse(credential.kind),
      holderId: userId ?? agentId,
    };
    recordEvent(tx, { type: "credential.revoked", actorId, facts, content: { label } });
    if (userId) await revokeCredentials(tx, actorId, { userId, parentId: id });
  }
}
