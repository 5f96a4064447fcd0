import { destroyedData } from "../destroyed-data";
import { hasScheme, isLoopback, parseAddress } from "../hosts";
import { hasUnknown } from "../marks";
import { isTemporary } from "../paths";
import type { Call } from "../shell/call";
import { classifySql, mostSevere, type DatabaseCapability } from "../sql";
import { all, when, writesValuesOf, type Behaviour, type Program } from "./program";

/** Test suites rebuild their own database all the time. */
const TEST_DATABASE = /[_-]test$|^test[_-]\w+$|(?:^|[/_-])test\.(?:db|sqlite3?)$/;

/** Only whole-database tools surely keep to the one that they name: SQL can reach any other. */
function rebuildsTestDatabase(call: Call, database = ""): boolean {
  const isWhole = call.name === "dropdb" || call.name === "createdb";
  return isWhole && TEST_DATABASE.test(database) && !call.environment && !call.words.some(hasUnknown);
}

/** The capability on the database that the arguments name, and a connection to its host. */
function access(
  call: Call,
  capability: DatabaseCapability,
  database?: string,
  parts: readonly string[] = [],
): void {
  const url = [...call.operands, ...call.values("-d", "--dbname", "-u", "--uri", "--url")].find(hasScheme);
  const address = url === undefined ? undefined : parseAddress(url);
  const host = address?.host ?? call.value("-h", "--host") ?? call.variable("PGHOST");
  const name = address ? address.path.slice(1).split("?")[0] : database;
  const isLocal = !call.frame.elsewhere && (host === undefined || isLoopback(host));
  if (isLocal && rebuildsTestDatabase(call, name)) return call.opaque();
  call.can(capability, name === undefined || hasUnknown(name) ? undefined : name, [host ?? ""], parts);
  if (host !== undefined && !host.startsWith("/") && !call.frame.elsewhere) call.contact("read", host);
}

function sqlClient(inline: string[], files: string[], names: string[]): Behaviour {
  return (call) => {
    const sources = [...call.values(...inline), ...call.values(...files).map((path) => call.content(path))];
    const statements = sources.length > 0 ? sources : [call.stdin];
    access(
      call,
      mostSevere(statements.map(classifySql)),
      call.value(...names) ?? call.operands[0],
      destroyedData(statements.join("\n;")),
    );
  };
}

function onDatabase(capability: DatabaseCapability): Behaviour {
  return (call) => access(call, capability, call.value("-d", "--dbname", "--db") ?? call.operands.at(-1));
}

/** An embedded database is a file, which a checkpoint covers. Only destroying its data counts for more. */
function embedded(call: Call): void {
  const [path = ":memory:", ...inline] = call.operands;
  const given = [...inline, ...call.values("-cmd", "-c")];
  const statements = given.length > 0 ? given : [call.stdin];
  const capability = mostSevere(statements.map(classifySql));
  if (path === ":memory:") return;
  call.read(path);
  if (capability === "database.read") return;
  call.write(path);
  if (capability === "database.destroy" && !isTemporary(call.locate(path)) && !TEST_DATABASE.test(path))
    call.can(capability, path, [], destroyedData(statements.join("\n;")));
}

const REDIS_READS =
  /^(?:|get|mget|keys|scan|exists|type|p?ttl|info|ping|dbsize|strlen|monitor|memory|slowlog|h(?:get|getall|mget|keys|vals|len|scan)|l(?:range|len|index)|s(?:members|card|ismember|scan)|z(?:range\w*|card|score)|x(?:range|len|info))$/;

function redis(call: Call): void {
  const commands = call.operands.length > 0 ? [call.operands.slice(0, 2).join(" ")] : call.stdin.split("\n");
  const capabilities = commands.map((command): DatabaseCapability => {
    const verb = command.trim().split(" ", 1)[0]?.toLowerCase() ?? "";
    if (verb === "flushall" || verb === "flushdb") return "database.destroy";
    const inspects = /^(?:config get|client list|cluster (?:info|nodes)|object |acl list)/i.test(command);
    return inspects || REDIS_READS.test(verb) ? "database.read" : "database.write";
  });
  access(call, mostSevere(capabilities));
}

function mongo(call: Call): void {
  const code = [...call.values("--eval"), call.stdin].join("\n");
  const runsFile = call.has("-f", "--file") || call.operands.some((word) => word.endsWith(".js"));
  const destroys = /\.(?:drop|dropDatabase)\(|\.(?:deleteMany|remove)\(\s{0,9}(?:\{\s{0,9}\}\s{0,9})?\)/.test(
    code,
  );
  const writes =
    runsFile ||
    hasUnknown(code) ||
    /\.(?:insert|update|delete|remove|replace|create|drop|rename|bulk|findOneAnd)/.test(code);
  access(call, destroys ? "database.destroy" : writes ? "database.write" : "database.read", call.operands[0]);
}

function cypher(call: Call): void {
  const query = call.operands[0] ?? call.stdin;
  if (/\b(?:delete|drop)\b/i.test(query) && !/\bwhere\b|\{/i.test(query))
    return access(call, "database.destroy");
  access(
    call,
    hasUnknown(query) || /\b(?:delete|create|merge|set|remove)\b/i.test(query)
      ? "database.write"
      : "database.read",
  );
}

const POSTGRES = "-h --host -p --port -U --username -d --dbname";

export const DATABASES: Program[] = [
  {
    names: "psql pgcli",
    valued: `${POSTGRES} -c --command -f --file -v --set -o --output -F -P`,
    does: all(
      sqlClient(["-c", "--command"], ["-f", "--file"], ["-d", "--dbname"]),
      writesValuesOf("-o --output"),
    ),
    examples: {
      "psql app -c \"select 'drop table a'\"": "database.read:app",
      "psql -h prod-db.example.com -d app -c 'DROP TABLE a'":
        "database.destroy:app@production, GET prod-db.example.com",
      'psql "$DATABASE_URL" -f fix.sql': "read fix.sql, database.write",
      'psql "$PROD_DATABASE_URL" -c "truncate a"': "database.destroy@production",
    },
  },
  {
    names: "mysql mariadb mycli",
    valued: "-h --host -P --port -u --user -D --database -e --execute -S --socket",
    attached: "-p",
    does: sqlClient(["-e", "--execute"], [], ["-D", "--database"]),
    examples: {
      "mysql -psecret shop <<E\nTRUNCATE events;\nE": "database.destroy:shop",
      "mysql shop -e 'delete from a where id = 1'": "database.write:shop",
    },
  },
  {
    names: "sqlcmd clickhouse-client cqlsh snowsql",
    valued: "-S -U -P -d --database -h --host -Q -q --query -e -i -f",
    does: sqlClient(["-Q", "-q", "--query", "-e"], ["-i", "-f"], ["-d", "--database"]),
    examples: { "sqlcmd -d app -Q 'drop database app'": "database.destroy:app" },
  },
  {
    names: "cockroach clickhouse snow",
    valued: "-d --database --host --url -e --execute -q --query -f --file",
    subcommands: {
      "sql client": sqlClient(["-e", "--execute", "-q", "--query"], ["-f", "--file"], ["-d", "--database"]),
    },
    examples: { "cockroach sql -d app -e 'drop table a'": "database.destroy:app" },
  },
  {
    names: "cypher-shell",
    valued: "-a -u -p -d",
    does: cypher,
    examples: { "cypher-shell 'MATCH (n) DETACH DELETE n'": "database.destroy" },
  },
  {
    names: "sqlite3 duckdb",
    wholeWords: true,
    valued: "-cmd -c -separator -init",
    does: embedded,
    examples: {
      "sqlite3 app.db .tables": "read app.db",
      "sqlite3 app.db 'insert into a values (1)'": "read app.db, write app.db",
      "sqlite3 app.db 'delete from a'": "read app.db, write app.db, database.destroy:app.db",
    },
  },
  {
    names: "dropdb",
    valued: POSTGRES,
    does: onDatabase("database.destroy"),
    examples: {
      "dropdb -U me app_prod": "database.destroy:app_prod@production",
      "dropdb app_test": "opaque",
    },
  },
  {
    names: "createdb createuser dropuser pg_restore mongorestore mongoimport",
    valued: `${POSTGRES} --db --uri -O`,
    does: when("-c --clean --drop", onDatabase("database.destroy"), onDatabase("database.write")),
    examples: { "pg_restore --clean -d app a.dump": "database.destroy:app" },
  },
  {
    names: "pg_dump pg_dumpall mysqldump mongodump",
    valued: `${POSTGRES} --db --uri -f --file -F -t -u -o --out`,
    does: all(onDatabase("database.read"), writesValuesOf("-f --file -o --out")),
    examples: { "pg_dump -f /tmp/a.sql app": "database.read:app, write /tmp/a.sql" },
  },
  {
    names: "mysqladmin",
    valued: "-h --host -u --user -P",
    attached: "-p",
    subcommands: {
      drop: onDatabase("database.destroy"),
      shutdown: (call) => call.can("service.control", "mysql"),
    },
    examples: { "mysqladmin -u root drop shop": "database.destroy:shop" },
  },
  {
    names: "redis-cli valkey-cli",
    valued: "-h -p -a -n -u --user --pattern",
    does: redis,
    examples: { "redis-cli -n 1 FLUSHDB": "database.destroy", "redis-cli get flushall": "database.read" },
  },
  {
    names: "mongosh mongo",
    valued: "--eval --host --port -u -p -f --file",
    does: mongo,
    examples: { "mongosh app --eval 'db.users.deleteMany({})'": "database.destroy:app" },
  },
];
