import type { Transaction } from "../../platform/writer/transaction";

/** Adds one to the count under `key`, which starts again once `lifetimeMs` has passed since its first. */
export async function countUp(
  tx: Transaction,
  key: string,
  lifetimeMs: number,
): Promise<{ value: number; expiresAt: Date }> {
  await tx.db.counter.deleteMany({ where: { key, expiresAt: { lte: tx.now } } });
  return tx.db.counter.upsert({
    where: { key },
    create: { key, value: 1, expiresAt: new Date(tx.now.getTime() + lifetimeMs) },
    update: { value: { increment: 1 } },
  });
}
