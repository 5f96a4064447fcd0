import { z } from "zod";
import { roleSchema, type Role } from "../../engine/access/permissions";
import { LIMITS } from "../../engine/limits";
import { boundedText } from "../../engine/text";
import type { Db, Prisma, UserRow } from "../../platform/database/client";
import { notFound, RemitError } from "../../platform/errors";
import { newId } from "../../platform/ids";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";
import { credentialViewSchema, toCredentialView } from "./credentials";

/** Loose on purpose: an internal address such as `ops@localhost` is a real one. */
export const emailSchema = boundedText(LIMITS.identifierChars)
  .trim()
  .toLowerCase()
  .regex(/^[^\s@<>,]+@[^\s@<>,]+$/, "must be an email address");

export const userViewSchema = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string(),
  role: roleSchema,
  disabled: z.boolean(),
  hasPassword: z.boolean(),
  tokens: z.array(credentialViewSchema),
  createdAt: z.string(),
});
export type UserView = z.infer<typeof userViewSchema>;

export const WITH_TOKENS = {
  credentials: { where: { kind: "token", revokedAt: null }, orderBy: { id: "asc" } },
} satisfies Prisma.UserInclude;

type UserWithTokens = Prisma.UserGetPayload<{ include: typeof WITH_TOKENS }>;

export function toUserView(user: UserWithTokens): UserView {
  return {
    id: user.id,
    name: user.name,
    email: user.email,
    role: roleSchema.parse(user.role),
    disabled: user.disabledAt !== null,
    hasPassword: user.passwordHash !== null,
    tokens: user.credentials.map(toCredentialView),
    createdAt: user.createdAt.toISOString(),
  };
}

export async function findUser(db: Db, id: string): Promise<UserWithTokens> {
  const user = await db.user.findUnique({ where: { id }, include: WITH_TOKENS });
  if (!user) throw notFound("person");
  return user;
}

export async function viewUser(db: Db, id: string): Promise<UserView> {
  return toUserView(await findUser(db, id));
}

export async function insertUser(
  tx: Transaction,
  actorId: string,
  person: { name: string; email: string; role: Role; passwordHash?: string },
): Promise<UserRow> {
  const { name, email, role } = person;
  if (await tx.db.user.findUnique({ where: { email } })) {
    throw new RemitError("already_exists", "Someone already has this email address.");
  }
  const user = await tx.db.user.create({ data: { ...person, id: newId(), createdAt: tx.now } });
  recordEvent(tx, {
    type: "user.created",
    actorId,
    facts: { userId: user.id, role },
    content: { name, email },
  });
  return user;
}

export async function changeUser(
  tx: Transaction,
  actorId: string,
  id: string,
  data: { name?: string | undefined; role?: Role | undefined; disabledAt?: Date | null | undefined },
): Promise<void> {
  const { name, role, disabledAt } = await tx.db.user.update({ where: { id }, data });
  const facts = { userId: id, role: roleSchema.parse(role), disabled: disabledAt !== null };
  recordEvent(tx, { type: "user.changed", actorId, facts, content: { name } });
}
