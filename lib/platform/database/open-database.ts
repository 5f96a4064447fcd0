import Sqlite from "libsql";
import { CommandError, messageOf } from "../errors";
import { PrismaClient, type Db } from "./client";
import { migrate } from "./migrate";
import { addShortcut, withShortcut } from "./raw-sql";
import { singleConnection } from "./single-connection";
import { SqliteConnection } from "./sqlite-connection";
import { Turns } from "./turns";

export interface Database {
  /** For reading. */
  db: Db;
  /** For the writer alone. Resolves once the changes are on disk. */
  transaction<Result>(work: (db: Db) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** Opens the SQLite file, brought up to this release's schema. */
export async function openDatabase(file: string): Promise<Database> {
  try {
    await migrateSqlite(file);
  } catch (error) {
    if (error instanceof CommandError) throw error;
    throw new CommandError(`The database ${file} cannot be opened: ${messageOf(error)}.`);
  }
  const connection = new SqliteConnection(file);
  const turns = new Turns();
  const client = new PrismaClient({
    adapter: singleConnection(connection.toAdapter(), turns),
    transactionOptions: { maxWait: 60_000, timeout: 60_000 },
    errorFormat: "minimal",
  });
  addShortcut(client, {
    rows: (query) => turns.take(() => connection.rows(query)),
    run: (query) => turns.take(() => connection.run(query)),
  });
  return {
    db: client,
    transaction: (work) => client.$transaction((db) => withShortcut(db, connection, () => work(db))),
    close: () => client.$disconnect(),
  };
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
