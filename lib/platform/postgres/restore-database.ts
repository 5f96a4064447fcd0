import { connectionOf, PostgresError } from "./connection";
import { readHead, restriction, type DumpHead } from "./dump-format";
import { POSTGRES_LIMITS, type PostgresLimits } from "./limits";
import { runSql, type Session } from "./run-client";

const PSQL_COULD_NOT_CONNECT = 2;

/** `pg_dump --clean` drops only what the dump holds, which would leave whatever was made since. */
const EMPTY_THE_DATABASE = String.raw`
SELECT format('DROP EVENT TRIGGER %I', evtname) FROM pg_event_trigger e
  WHERE NOT EXISTS (SELECT FROM pg_depend WHERE objid = e.oid AND deptype = 'e') \gexec
SELECT format('DROP PUBLICATION %I', pubname) FROM pg_publication \gexec
SELECT format('DROP EXTENSION IF EXISTS %I CASCADE', extname) FROM pg_extension WHERE extname <> 'plpgsql' \gexec
SELECT format('DROP FOREIGN DATA WRAPPER %I CASCADE', fdwname) FROM pg_foreign_data_wrapper \gexec
SELECT format('DROP SCHEMA %I CASCADE', nspname) FROM pg_namespace
  WHERE nspname !~ '^pg_' AND nspname <> 'information_schema' \gexec
SELECT count(lo_unlink(oid)) FROM pg_largeobject_metadata;
`;

/** As `pg_dump` expects to find it. */
function publicSchema({ hasPublic, dumperVersion }: DumpHead): string {
  if (!hasPublic) return "";
  const [owner, rights] = dumperVersion >= 15 ? ["pg_database_owner", "USAGE"] : ["CURRENT_USER", "ALL"];
  return `CREATE SCHEMA public AUTHORIZATION ${owner};
GRANT ${rights} ON SCHEMA public TO PUBLIC;
COMMENT ON SCHEMA public IS 'standard public schema';
`;
}

const couldNotConnect = (error: unknown): boolean =>
  error instanceof PostgresError && error.exitCode === PSQL_COULD_NOT_CONNECT;

const literal = (text: string): string =>
  `convert_from(decode('${Buffer.from(text).toString("hex")}', 'hex'), 'UTF8')`;

/** Runs `select` from the server's own database if this one is missing. False if it is there, or if that cannot be found out. */
async function ifMissing({ connection, limits }: Session, select: string, ending = ";"): Promise<boolean> {
  const script = `SELECT ${select} WHERE NOT EXISTS (SELECT FROM pg_database WHERE datname = ${literal(connection.PGDATABASE)}) ${ending}\n`;
  const PGDATABASE = connection.PGDATABASE === "postgres" ? "template1" : "postgres";
  try {
    return (await runSql({ connection: { ...connection, PGDATABASE }, limits }, script)) !== "";
  } catch (error) {
    if (couldNotConnect(error)) return false;
    throw error;
  }
}

function createIfMissing(session: Session, { creation }: DumpHead): Promise<boolean> {
  const name = literal(session.connection.PGDATABASE);
  const statement = `format('CREATE DATABASE %I TEMPLATE template0 %s', ${name}, ${literal(creation)})`;
  return ifMissing(session, `${statement}, 'SELECT 1'`, String.raw`\gexec`);
}

/** True only where the server itself says so. A database that merely cannot be dumped may hold anything. */
export function isDatabaseMissing(url: string): Promise<boolean> {
  return ifMissing({ connection: connectionOf(url), limits: POSTGRES_LIMITS }, "1").catch(() => false);
}

/** Replaces all that is in the database with a dump of `dumpDatabase`, in one transaction. */
export async function restoreDatabase(
  url: string,
  dump: Buffer,
  limits: PostgresLimits = POSTGRES_LIMITS,
): Promise<void> {
  const session = { connection: connectionOf(url), limits };
  const head = readHead(dump);
  // Not `--single-transaction`: that commits at the end of input, also if Remit died halfway through sending it.
  const script = ["BEGIN;", EMPTY_THE_DATABASE, publicSchema(head), restriction(head), dump, "COMMIT;\n"];
  try {
    await runSql(session, ...script);
  } catch (error) {
    if (!couldNotConnect(error) || !(await createIfMissing(session, head))) throw error;
    await runSql(session, ...script);
  }
}
