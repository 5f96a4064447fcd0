/** libpq's variables. A connection travels in the environment, because anyone can read a process's arguments. */
export type Connection = Record<string, string> & { PGHOST: string; PGDATABASE: string };

/** Its message names the cause, and never holds the password. */
export class PostgresError extends Error {
  override readonly name = "PostgresError";

  constructor(
    message: string,
    readonly exitCode?: number,
  ) {
    super(message);
  }
}

/** `URL` is of no use here: it refuses a user with no host, which is how a socket's URL is written. */
const URL_PARTS =
  /^postgres(?:ql)?:\/\/(?:(?<user>[^:/]*)(?::(?<password>[^/]*))?@)?(?<host>\[[\da-f:.]+\]|[^:/?@,]*)(?::(?<port>\d{1,5}))?\/(?<dbname>[^/?@]+)(?:\?(?<query>.*))?$/i;

const VARIABLES = new Map([
  ["host", "PGHOST"],
  ["port", "PGPORT"],
  ["user", "PGUSER"],
  ["password", "PGPASSWORD"],
  ["dbname", "PGDATABASE"],
  ["options", "PGOPTIONS"],
  ["sslmode", "PGSSLMODE"],
  ["sslcert", "PGSSLCERT"],
  ["sslkey", "PGSSLKEY"],
  ["sslrootcert", "PGSSLROOTCERT"],
  ["channel_binding", "PGCHANNELBINDING"],
]);

/** What applications put in their own URLs, and a dump has no use for. */
const IGNORED = new Set([
  "schema",
  "connection_limit",
  "pool_timeout",
  "connect_timeout",
  "application_name",
]);

function decode(part: string): string {
  try {
    const text = decodeURIComponent(part);
    if (!text.includes("\0")) return text;
  } catch {
    // The error would quote the part, which may be the password.
  }
  throw new PostgresError("The URL has a bad percent-escape. Write % itself as %25.");
}

/** The URL must name its host and database, so that nothing is left to libpq's defaults. */
export function connectionOf(url: string): Connection {
  const parts = URL_PARTS.exec(url.trim())?.groups;
  if (!parts) {
    throw new PostgresError(
      "The URL must look like postgresql://user:password@host:5432/database, with any / in the password written as %2F.",
    );
  }
  const { query = "", ...named } = parts;
  const settings = [
    ...Object.entries({ ...named, host: named.host?.replace(/^\[|\]$/g, "") }),
    ...query.split("&").map((pair) => pair.split(/=(.*)/s)),
  ];
  const variables: Record<string, string> = {};
  for (const [name, value] of settings) {
    if (!name || !value || IGNORED.has(name)) continue;
    const variable = VARIABLES.get(name);
    if (!variable) {
      throw new PostgresError(`The URL's parameters must be among: ${[...VARIABLES.keys()].join(", ")}.`);
    }
    variables[variable] = decode(value);
  }
  const { PGHOST, PGDATABASE } = variables;
  if (!PGHOST || !PGDATABASE) throw new PostgresError("The URL must name a host and a database.");
  return { ...variables, PGHOST, PGDATABASE };
}

/** Where the URL leads, without its credentials. */
export function addressOf(url: string): string {
  const { PGHOST, PGPORT = "5432", PGDATABASE } = connectionOf(url);
  return `${PGHOST.includes(":") ? `[${PGHOST}]` : PGHOST}:${PGPORT}/${PGDATABASE}`;
}
