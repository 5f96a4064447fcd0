import { PrismaLibSql } from "@prisma/adapter-libsql";
import Sqlite from "libsql";
import { LRUCache } from "lru-cache";
import type { Prisma } from "./client";
import type { DirectConnection } from "./raw-sql";

type LibSqlClient = ReturnType<PrismaLibSql["createClient"]>;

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

/** libsql aborts the whole process on a boolean. */
const toValues = (args: readonly unknown[]): unknown[] =>
  args.map((value) => (typeof value === "boolean" ? Number(value) : value));

/**
 * Keeps its prepared statements. libsql's own client compiles each one afresh, and frees it only when the
 * garbage collector, which cannot see its size, gets there.
 */
export class SqliteConnection implements DirectConnection {
  private readonly sqlite: Sqlite.Database;
  private readonly statements = new LRUCache<string, Prepared>({
    maxSize: 500_000,
    sizeCalculation: (_prepared, sql) => sql.length,
    memoMethod: (sql) => this.prepare(sql),
  });

  constructor(file: string) {
    this.sqlite = new Sqlite(file);
    for (const pragma of PRAGMAS) this.sqlite.exec(`PRAGMA ${pragma}`);
  }

  rows({ sql, values }: Prisma.Sql): unknown[] {
    const { statement, columns } = this.statements.memo(sql);
    return (statement.all(toValues(values)) as unknown[][]).map((cells) => {
      const row: Record<string, unknown> = {};
      columns.forEach((column, index) => (row[column] = cells[index]));
      return row;
    });
  }

  run({ sql, values }: Prisma.Sql): number {
    return this.statements.memo(sql).statement.run(toValues(values)).changes;
  }

  /** Prisma's libsql adapter, on this connection. Its transactions do not work: wrap it in `singleConnection`. */
  toAdapter(): PrismaLibSql {
    // These are all that the adapter calls, and it awaits each.
    const client = {
      execute: ({ sql, args }: { sql: string; args: unknown[] }) => {
        const { statement, columns, columnTypes } = this.statements.memo(sql);
        return columns.length > 0
          ? { columns, columnTypes, rows: statement.all(toValues(args)), rowsAffected: 0 }
          : { columns, columnTypes, rows: [], rowsAffected: statement.run(toValues(args)).changes };
      },
      executeMultiple: (script: string) => this.sqlite.exec(script),
      close: () => (this.statements.clear(), this.sqlite.close()),
    };
    return Object.assign(new PrismaLibSql({ url: "" }), {
      createClient: () => client as unknown as LibSqlClient,
    });
  }

  private prepare(sql: string): Prepared {
    const statement = this.sqlite.prepare<[unknown[]]>(sql).safeIntegers(true);
    const columns = statement.columns();
    if (columns.length > 0) statement.raw(true);
    return {
      statement,
      columns: columns.map(({ name }) => name),
      columnTypes: columns.map(({ type }) => type ?? ""),
    };
  }
}
