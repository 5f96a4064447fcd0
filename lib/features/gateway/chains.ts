import { createHmac } from "node:crypto";
import { z } from "zod";
import { chainSchema, type Chain, type Digest } from "../../engine/gateway/history-loop";
import { Prisma, type Db } from "../../platform/database/client";
import { queryRows, runStatement } from "../../platform/database/raw-sql";
import type { Transaction } from "../../platform/writer/transaction";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";

const DIGEST_CHARS = 22;

/** Keyed, so that the database alone cannot confirm a guess at what was said. */
export function digestWith({ keys }: Services): Digest {
  return (text) =>
    createHmac("sha256", keys.fingerprinting).update(text).digest("base64url").slice(0, DIGEST_CHARS);
}

export const chainId = (digest: Digest, agentId: string, name: string): string =>
  digest(`${agentId} ${name}`);

const rowsSchema = z.array(z.object({ state: z.string() }));

export async function readChain(db: Db, id: string): Promise<Chain | undefined> {
  const [row] = rowsSchema.parse(
    await queryRows(db, Prisma.sql`SELECT "state" FROM "ResponseChain" WHERE "id" = ${id}`),
  );
  return row && readJson(chainSchema, row.state);
}

export async function writeChain({ db, now }: Transaction, id: string, chain: Chain): Promise<void> {
  await runStatement(
    db,
    Prisma.sql`
    INSERT INTO "ResponseChain" ("id", "state", "writtenAt") VALUES (${id}, ${JSON.stringify(chain)}, ${now.getTime()})
    ON CONFLICT ("id") DO UPDATE SET "state" = excluded."state", "writtenAt" = excluded."writtenAt"`,
  );
}
