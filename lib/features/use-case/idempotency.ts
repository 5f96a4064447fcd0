import { createHmac } from "node:crypto";
import { RemitError } from "../../platform/errors";
import { canonicalJson } from "../../platform/hashing";
import type { Transaction } from "../../platform/writer/transaction";

export const IDEMPOTENCY_DAYS = 7;

/** `operation` tells apart two routes that take the same input. */
export interface IdempotencyKey {
  key: string;
  operation: string;
}

export function fingerprint(secret: Buffer, operation: string, input: unknown): string {
  return createHmac("sha256", secret).update(canonicalJson({ operation, input })).digest("hex");
}

/** Runs `work` unless this caller has used the key before. A repeat learns only the id of what was made. */
export async function atMostOnce<Receipt extends { id: string }>(
  tx: Transaction,
  request: { actorId: string; key: string; requestHash: string },
  work: () => Promise<Receipt>,
): Promise<Receipt | { id: string }> {
  const { actorId, key, requestHash } = request;
  const earlier = await tx.db.idempotencyRecord.findUnique({ where: { actorId_key: { actorId, key } } });
  if (earlier) {
    if (earlier.requestHash === requestHash) return { id: earlier.recordId };
    throw new RemitError(
      "idempotency_conflict",
      "This Idempotency-Key was already used for a different request.",
    );
  }
  const receipt = await work();
  await tx.db.idempotencyRecord.create({ data: { ...request, recordId: receipt.id, createdAt: tx.now } });
  return receipt;
}
