import { expireOldCheckpoints } from "../checkpoints/expire-checkpoints";
import { sweepDeliveries } from "../notifications/deliveries";
import type { Services } from "../services";
import { IDEMPOTENCY_DAYS } from "./idempotency";

const DAY_MS = 86_400_000;

/** Drops bookkeeping that has outlived its use. Nothing in the record depends on it. */
export async function sweepExpired(services: Services): Promise<void> {
  await services.writer.commit(async (tx) => {
    const { db, now } = tx;
    const oldestKept = new Date(now.getTime() - IDEMPOTENCY_DAYS * DAY_MS);
    await db.idempotencyRecord.deleteMany({ where: { createdAt: { lt: oldestKept } } });
    const data = { sealed: null, sealedUntil: null };
    await db.actionOutput.updateMany({ where: { sealedUntil: { lt: now } }, data });
    await db.terminalSignIn.deleteMany({ where: { expiresAt: { lt: now } } });
    await sweepDeliveries(tx);
    await db.counter.deleteMany({ where: { expiresAt: { lt: now } } });
  });
  // A damaged store refuses the changes that need it, but must not keep the server from starting.
  await expireOldCheckpoints(services).catch((error: unknown) =>
    services.logger.error("Old checkpoints could not be dropped", error),
  );
}
