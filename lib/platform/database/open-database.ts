import Sqlite from "libsql";
import { CommandError, messageOf } from "../errors";
import { PrismaClient } from "./client";
import { migrate } from "./migrate";
import { PreparedLibSql } from "./prepared-statements";
import { singleConnection } from "./single-connection";

/** Opens the SQLite file, brought up to this release's schema. */
export async function openDatabase(file: string): Promise<PrismaClient> {
  try {
    await migrateSqlite(file);
  } catch (error) {
    if (error instanceof CommandError) throw error;
    throw new CommandError(`The database ${file} cannot be opened: ${messageOf(error)}.`);
  }
  return new PrismaClient({
    adapter: singleConnection(new PreparedLibSql(file)),
    transactionOptions: { maxWait: 60_000, timeout: 60_000 },
    errorFormat: "minimal",
  });
}

async function migrateSqlite(file: string): Promise<void> {
  const sqlite = new Sqlite(file);
  try {
    sqlite.exec("PRAGMA busy_timeout=5000; PRAGMA journal_mode=WAL");
    await migrate({ run: (sql) => sqlite.exec(sql), rows: (sql) => sqlite.prepare(sql).all() }, "sqlite");
  } finally {
    sqlite.close();
  }
}
