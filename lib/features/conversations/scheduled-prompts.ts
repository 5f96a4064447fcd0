// A model can have its own words sent later as a prompt, which nothing then tells from a person's.
import type { Db } from "../../platform/database/client";
import type { Transaction } from "../../platform/writer/transaction";
import type { Services } from "../services";
import { countUp } from "../use-case/counters";
import { fingerprint } from "../use-case/idempotency";

export const SCHEDULED_PROMPT_DAYS = 30;

export interface Said {
  agentId: string;
  sessionId: string;
  text: string;
}

/** Any prompt of that conversation may be the scheduled one, reworded by the client, as may those words in any. */
function keysOf({ keys }: Services, { agentId, sessionId, text }: Said): string[] {
  return [{ sessionId }, { text: text.trim() }].map(
    (mark) => `scheduled:${fingerprint(keys.fingerprinting, agentId, mark)}`,
  );
}

export async function noteScheduled(services: Services, tx: Transaction, said: Said): Promise<void> {
  for (const key of keysOf(services, said)) {
    await tx.db.counter.deleteMany({ where: { key } });
    await countUp(tx, key, SCHEDULED_PROMPT_DAYS * 86_400_000);
  }
}

export async function mayBeScheduled(services: Services, db: Db, said: Said): Promise<boolean> {
  const where = { key: { in: keysOf(services, said) }, expiresAt: { gt: services.now() } };
  return (await db.counter.count({ where })) > 0;
}
