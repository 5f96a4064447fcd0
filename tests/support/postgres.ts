import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";
import { scratchFolder } from "./scratch";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";

/** Debian keeps the server's programs off PATH. */
function program(name) {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const newestFirst = versions.sort((a, b) => Number(b) - Number(a));
  return (
    newestFirst.map((version) => path.join(DEBIAN_VERSIONS, version, "bin", name)).find(existsSync) ?? name
  );
}

/** PostgreSQL refuses to run as root. */
function account() {
  if (process.getuid() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

/**
 * Mounts a volume over `data` that only the server sees, and that goes with it. The write-ahead log stays outside,
 * since PostgreSQL stops for good when that has no room. The second namespace is because it refuses to run as root.
 */
const onVolume = (megabytes) => [
  ...["unshare", "--user", "--map-root-user", "--mount", "sh", "-c"],
  `mv data/pg_wal wal && ln -s ../wal data/pg_wal && mv data seed && mkdir data &&
    mount -t tmpfs -o size=${megabytes}m scratch data && cp -a seed/. data && touch data/filler && exec "$@"`,
  ...["sh", "unshare", "--map-user=1", "--map-group=1"],
];

/** A real server in a scratch folder. It asks for passwords, and listens only on a socket in that folder. */
export async function startPostgres({ initdb = [], settings = {}, volumeMegabytes = 0 } = {}) {
  const folder = scratchFolder();
  const password = "open sesame/@:%7";
  const as = { ...account(), cwd: folder.root, env: { PATH: process.env.PATH } };
  if (as.uid) chownSync(folder.root, as.uid, as.gid);
  writeFileSync(folder.at("password"), password, { mode: 0o644 });
  const setUp = ["-U", "postgres", "--pwfile=password", "-A", "md5", "-E", "UTF8", "--locale=C", "--no-sync"];
  await promisify(execFile)(program("initdb"), ["-D", "data", ...setUp, ...initdb], as);
  const flags = Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  let server, exited;

  const urlOf = (database, user = "postgres") =>
    `postgresql://${user}:${encodeURIComponent(password)}@${encodeURIComponent(folder.root)}:5432/${encodeURIComponent(database)}`;

  async function connect(database, user = "postgres") {
    const client = new pg.Client({
      host: folder.root,
      port: 5432,
      user,
      password,
      database,
      options: "-c DateStyle=ISO",
    });
    await client.connect();
    return client;
  }

  /** The rows of the last statement. */
  async function query(database, sql, user = "postgres") {
    const client = await connect(database, user);
    try {
      return [await client.query(sql)].flat().at(-1).rows;
    } finally {
      await client.end();
    }
  }

  const answers = () => query("postgres", "SELECT 1").then(Boolean, () => false);
  async function start() {
    const [first, ...rest] = [...(volumeMegabytes ? onVolume(volumeMegabytes) : []), program("postgres")];
    server = spawn(first, [...rest, "-D", "data", "-F", "-k", folder.root, "-h", "", ...flags], {
      ...as,
      stdio: "ignore",
    });
    exited = once(server, "exit");
    while (!(await answers())) {
      if (server.exitCode !== null) throw new Error(`PostgreSQL exited with ${server.exitCode}`);
      await sleep(20);
    }
  }
  await start();
  let made = 0;
  return {
    password,
    /** An empty file on its volume, where only its own user can make one. */
    filler: () => `/proc/${server.pid}/root${folder.at("data", "filler")}`,
    /** For its own tools, such as `createdb`. */
    toolSettings: { PGHOST: folder.root, PGUSER: "postgres", PGPASSWORD: password },
    urlOf,
    connect,
    query,
    /** A new database in which `sql` has run. */
    async createDatabase(sql = "") {
      const name = `shop_${++made}`;
      await query("postgres", `CREATE DATABASE ${name}`);
      await query(name, sql);
      return { name, url: urlOf(name), query: (text) => query(name, text) };
    },
    /** SIGINT is an orderly shutdown, and SIGQUIT a crash. */
    async restart(signal, whileDown) {
      server.kill(signal);
      await exited;
      try {
        await whileDown();
      } finally {
        await start();
      }
    },
    async stop() {
      server.kill("SIGINT");
      await exited;
      folder.remove();
    },
  };
}
