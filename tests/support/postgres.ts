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

/** A real server in a scratch folder. It asks for passwords, and listens only on a socket in that folder. */
export async function startPostgres() {
  const folder = scratchFolder();
  const password = "open sesame/@:%7";
  const as = { ...account(), cwd: folder.root, env: { PATH: process.env.PATH } };
  if (as.uid) chownSync(folder.root, as.uid, as.gid);
  writeFileSync(folder.at("password"), password, { mode: 0o644 });
  const settings = [
    "-U",
    "postgres",
    "--pwfile=password",
    "-A",
    "md5",
    "-E",
    "UTF8",
    "--locale=C",
    "--no-sync",
  ];
  await promisify(execFile)(program("initdb"), ["-D", "data", ...settings], as);
  const server = spawn(program("postgres"), ["-D", "data", "-F", "-k", folder.root, "-h", ""], {
    ...as,
    stdio: "ignore",
  });
  const exited = once(server, "exit");

  const urlOf = (database, user = "postgres") =>
    `postgresql://${user}:${encodeURIComponent(password)}@${encodeURIComponent(folder.root)}:5432/${encodeURIComponent(database)}`;

  async function connect(database, user = "postgres") {
    const client = new pg.Client({ host: folder.root, port: 5432, user, password, database });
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
  while (!(await answers())) {
    if (server.exitCode !== null) throw new Error(`PostgreSQL exited with ${server.exitCode}`);
    await sleep(20);
  }
  let made = 0;
  return {
    password,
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
    async stop() {
      server.kill("SIGINT");
      await exited;
      folder.remove();
    },
  };
}
