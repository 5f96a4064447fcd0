import { z } from "zod";
import { Prisma, type Db } from "./client";

/** A connection on which a statement runs as it is, giving rows by column name, or the count of rows changed. */
export interface DirectConnection {
  rows(query: Prisma.Sql): unknown[] | Promise<unknown[]>;
  run(query: Prisma.Sql): number | Promise<number>;
}

const shortcuts = new WeakMap<Db, DirectConnection>();

/** Raw SQL then goes straight to the connection. Prisma's handling of it costs more than SQLite takes to run it. */
export function addShortcut(db: Db, connection: DirectConnection): void {
  shortcuts.set(db, connection);
}

/** The same for a transaction, while `work` runs. */
export async function withShortcut<Result>(
  transaction: Db,
  connection: DirectConnection,
  work: () => Promise<Result>,
): Promise<Result> {
  addShortcut(transaction, connection);
  try {
    return await work();
  } finally {
    shortcuts.delete(transaction);
  }
}

/** For hot paths. Values are strings, numbers or null, and an integer may come back as a `bigint`. */
export async function queryRows(db: Db, query: Prisma.Sql): Promise<unknown> {
  return shortcuts.get(db)?.rows(query) ?? db.$queryRaw(query);
}

const idRowsSchema = z.array(z.object({ id: z.string() }));

export async function queryIds(db: Db, query: Prisma.Sql): Promise<string[]> {
  return idRowsSchema.parse(await queryRows(db, query)).map(({ id }) => id);
}

export async function runStatement(db: Db, query: Prisma.Sql): Promise<number> {
  return shortcuts.get(db)?.run(query) ?? db.$executeRaw(query);
}

/** A boolean as both databases take it in a raw statement. */
export const literal = (value: boolean): Prisma.Sql => Prisma.raw(value ? "TRUE" : "FALSE");
