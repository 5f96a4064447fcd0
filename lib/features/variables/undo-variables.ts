import type { Db, Prisma } from "../../platform/database/client";
import type { Transaction } from "../../platform/writer/transaction";

async function namesOf(db: Db, where: Prisma.VariableWhereInput): Promise<string[]> {
  const groups = await db.variable.groupBy({ by: ["name"], where, orderBy: { name: "asc" } });
  return groups.map(({ name }) => name);
}

const since = (intentId: string, seq: number | bigint): Prisma.VariableWhereInput => ({
  intentId,
  seq: { gt: seq },
  undoneBy: null,
});

/** The variables that were saved or removed after the event `seq`, and that a rollback to it would put back. */
export function variablesSetSince(db: Db, intentId: string, seq: number | bigint): Promise<string[]> {
  return namesOf(db, since(intentId, seq));
}

/** Puts the variables back as they stood at the event `sinceSeq`, and names them. A repeat gives the same names. */
export async function undoVariables(
  tx: Transaction,
  { intentId, sinceSeq, rollbackId }: { intentId: string; sinceSeq: number | bigint; rollbackId: string },
): Promise<string[]> {
  await tx.db.variable.updateMany({ where: since(intentId, sinceSeq), data: { undoneBy: rollbackId } });
  return namesOf(tx.db, { intentId, undoneBy: rollbackId });
}

/** Takes back what the rollback `rollbackId` did, and names the variables. A setting made since then still wins. */
export async function redoVariables(
  tx: Transaction,
  { intentId, rollbackId }: { intentId: string; rollbackId: string },
): Promise<string[]> {
  const where = { intentId, undoneBy: rollbackId };
  const names = await namesOf(tx.db, where);
  await tx.db.variable.updateMany({ where, data: { undoneBy: null } });
  return names;
}
