import { PrismaLibSql } from "@prisma/adapter-libsql";
import Sqlite from "libsql";
import { LRUCache } from "lru-cache";

type Client = ReturnType<PrismaLibSql["createClient"]>;

interface Prepared {
  statement: Sqlite.Statement<[unknown[]]>;
  columns: string[];
  columnTypes: string[];
}

const PRAGMAS = [
  "busy_timeout=5000",
  "journal_mode=WAL",
  // A commit returns only once it is on disk.
  "synchronous=FULL",
  "foreign_keys=ON",
  // Otherwise each savepoint copies the pages that it changes to a temporary file.
  "temp_store=MEMORY",
  "cache_size=-32768",
  // Busy index pages are rewritten at every commit, and a rarer checkpoint copies each of them once.
  "wal_autocheckpoint=8192",
];

/**
 * Prisma's libsql adapter on a connection that keeps its prepared statements. The stock client compiles
 * every statement afresh, and frees it only when the garbage collector, which cannot see its size, gets there.
 * Its transactions do not work: use it through `singleConnection`.
 */
export class PreparedLibSql extends PrismaLibSql {
  constructor(private readonly file: string) {
    super({ url: file });
  }

  override createClient(): Client {
    const sqlite = new Sqlite(this.file);
    for (const pragma of PRAGMAS) sqlite.exec(`PRAGMA ${pragma}`);
    const statements = new LRUCache<string, Prepared>({
      maxSize: 500_000,
      sizeCalculation: (_prepared, sql) => sql.length,
      memoMethod: (sql) => prepare(sqlite, sql),
    });
    const client = {
      execute: ({ sql, args }: { sql: string; args: unknown[] }) => execute(statements.memo(sql), args),
      executeMultiple: (script: string) => sqlite.exec(script),
      close: () => (statements.clear(), sqlite.close()),
    };
    // These are all that the adapter calls, and it awaits each.
    return client as unknown as Client;
  }
}

function prepare(sqlite: Sqlite.Database, sql: string): Prepared {
  const statement = sqlite.prepare<[unknown[]]>(sql).safeIntegers(true);
  const columns = statement.columns();
  if (columns.length > 0) statement.raw(true);
  return {
    statement,
    columns: columns.map(({ name }) => name),
    columnTypes: columns.map(({ type }) => type ?? ""),
  };
}

function execute({ statement, columns, columnTypes }: Prepared, args: unknown[]): object {
  // libsql aborts the whole process on a boolean.
  const values = args.map((value) => (typeof value === "boolean" ? Number(value) : value));
  return columns.length > 0
    ? { columns, columnTypes, rows: statement.all(values), rowsAffected: 0 }
    : { columns, columnTypes, rows: [], rowsAffected: statement.run(values).changes };
}
