import { Prisma, type Db } from "../../platform/database/client";
import { queryIds } from "../../platform/database/raw-sql";
import { RemitError } from "../../platform/errors";
import type { Actor } from "./actor";

export function unauthenticated(): RemitError {
  return new RemitError("unauthenticated", "The token or key is missing, unknown, expired or revoked.");
}

/** Asked again inside each commit, so that nothing changes on a credential's behalf once it is revoked. */
export async function activeCredentials(db: Db, actors: readonly Actor[]): Promise<Set<string>> {
  const ids = Prisma.join([...new Set(actors.map((actor) => actor.credentialId))]);
  const active = await queryIds(
    db,
    Prisma.sql`SELECT "id" FROM "Credential" WHERE "id" IN (${ids}) AND "revokedAt" IS NULL`,
  );
  return new Set(active);
}

export async function assertStillActive(db: Db, actor: Actor): Promise<void> {
  if ((await activeCredentials(db, [actor])).size === 0) throw unauthenticated();
}
