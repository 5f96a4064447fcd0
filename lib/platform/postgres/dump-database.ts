import { connectionOf, PostgresError } from "./connection";
import { databaseFactsSchema, toDump } from "./dump-format";
import { POSTGRES_LIMITS, type PostgresLimits } from "./limits";
import { runClient, runSql, type Session } from "./run-client";

/** The row is read as JSON because the locale's columns differ between versions. */
const DATABASE_FACTS = `
SELECT json_build_object(
  'creation',
  format('OWNER %I ENCODING %L LC_COLLATE %L LC_CTYPE %L',
    pg_get_userbyid(datdba), pg_encoding_to_char(encoding), datcollate, datctype) ||
  CASE j->>'datlocprovider'
    WHEN 'i' THEN format(' LOCALE_PROVIDER icu ICU_LOCALE %L', coalesce(j->>'datlocale', j->>'daticulocale'))
    WHEN 'b' THEN format(' LOCALE_PROVIDER builtin BUILTIN_LOCALE %L', j->>'datlocale')
    WHEN 'c' THEN ' LOCALE_PROVIDER libc'
    ELSE ''
  END,
  'hasPublic', to_regnamespace('public') IS NOT NULL)
FROM pg_database d, to_jsonb(d) j WHERE datname = current_database();`;

const FIRST_NOT_OWNED = `
SELECT what FROM (
  SELECT format('the schema %I', nspname), nspowner FROM pg_namespace
    WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'
  UNION ALL SELECT format('the extension %I', extname), extowner FROM pg_extension WHERE extname <> 'plpgsql'
  UNION ALL SELECT format('the table %s', oid::regclass), relowner FROM pg_class
    WHERE relkind IN ('r', 'p') AND relnamespace::regnamespace::text !~ '^(pg_|information_schema$)'
) AS objects (what, owner) WHERE NOT pg_has_role(owner, 'USAGE') LIMIT 1;`;

function runDump(session: Session, ...options: string[]): Promise<Buffer> {
  const lockWait = `--lock-wait-timeout=${session.limits.lockSeconds * 1000}`;
  return runClient(session, "pg_dump", ["--encoding=UTF8", "--no-subscriptions", lockWait, ...options]);
}

/** Everything inside the database, from one snapshot. The same content gives the same bytes. */
export async function dumpDatabase(url: string, limits: PostgresLimits = POSTGRES_LIMITS): Promise<Buffer> {
  const session = { connection: connectionOf(url), limits };
  const facts = databaseFactsSchema.parse(JSON.parse(await runSql(session, DATABASE_FACTS)));
  return toDump(await runDump(session), facts);
}

/** Throws unless the database answers, this `pg_dump` can read it, and the role could restore it. */
export async function tryDatabase(url: string): Promise<void> {
  const session = { connection: connectionOf(url), limits: POSTGRES_LIMITS };
  const foreign = await runSql(session, FIRST_NOT_OWNED);
  if (foreign) throw new PostgresError(`The role does not own ${foreign}, so it could not restore a dump.`);
  await runDump(session, "--schema-only");
}
