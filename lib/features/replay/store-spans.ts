import { insertRows } from "../../platform/database/insert-rows";
import { sha256 } from "../../platform/hashing";
import { newId } from "../../platform/ids";
import type { Transaction } from "../../platform/writer/transaction";
import type { CleanSpan } from "./stored-span";

export interface PlacedSpan {
  span: CleanSpan;
  ownerId: string;
  runId: string;
}

/**
 * `record` writes the event that refers to them, and gives its `seq`. The hash is of their bodies' hashes, in the
 * order of their ids, with a line feed between.
 */
export async function storeSpans(
  tx: Transaction,
  spans: readonly PlacedSpan[],
  record: (content: { spansHash: string }) => { seq: number },
): Promise<void> {
  const { seq } = record({ spansHash: sha256(spans.map(({ span }) => span.bodyHash).join("\n")) });
  const rows = spans.map(({ span: { key, summary, body, content }, ownerId, runId }) => ({
    id: newId(),
    ownerId,
    key,
    runId,
    seq,
    summary: JSON.stringify(summary),
    body,
    content,
  }));
  await insertRows(tx.db, "Span", rows);
}
