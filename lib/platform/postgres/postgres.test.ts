import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startPostgres } from "../../../tests/support/postgres";
import { addressOf, connectionOf } from "./connection";
import { dumpDatabase, tryDatabase } from "./dump-database";
import { POSTGRES_LIMITS } from "./limits";
import { restoreDatabase } from "./restore-database";

const SHOP = String.raw`
CREATE EXTENSION citext;
CREATE SCHEMA "odd ""name""";
CREATE TYPE mood AS ENUM ('calm', 'cross');
CREATE TABLE customers (id serial PRIMARY KEY, email citext UNIQUE, mood mood,
  tier varchar(9) CHECK (tier IN ('free', 'it''s, paid')));
CREATE INDEX ON customers (id) WHERE tier IN ('free', 'x');
CREATE TABLE "odd ""name""".notes (body text, customer int REFERENCES customers);
CREATE TABLE lines (line text);
CREATE VIEW paying AS SELECT id FROM customers WHERE tier NOT IN ('free', 'trial');
CREATE FUNCTION twice(n int) RETURNS int LANGUAGE sql AS 'SELECT n * 2';
INSERT INTO customers (email, tier) SELECT n || '@example.com', 'free' FROM generate_series(1, 300) n;
INSERT INTO "odd ""name""".notes SELECT repeat('é☃', n * 37 % 400), n FROM generate_series(1, 300) n;
INSERT INTO lines VALUES ('\.'), ('\restrict abc'), ('COMMIT;'), ('--'), ('-- Name: t; Type: TABLE;'),
  ('(ARRAY[''a''::character varying])::text[]');
UPDATE customers SET mood = 'cross' WHERE id % 7 = 0;
SELECT lo_from_bytea(4242, 'large');`;

let postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres.stop());

const textOf = async (url) => (await dumpDatabase(url)).toString();

describe("a dump", () => {
  it("is the same until something changes, and again after a restore", async () => {
    const { url, query } = await postgres.createDatabase(SHOP);
    const lines = await query("SELECT * FROM lines");
    const dump = await dumpDatabase(url);
    expect(await textOf(url)).toBe(dump.toString());

    await query(`DROP TABLE customers CASCADE; CREATE SCHEMA later; CREATE TABLE later.t (); CREATE TABLE extra ();
      CREATE EXTENSION hstore; SELECT lo_unlink(4242), lo_create(7); REVOKE ALL ON SCHEMA public FROM PUBLIC`);
    expect(await textOf(url)).not.toBe(dump.toString());

    await restoreDatabase(url, dump);
    expect(await textOf(url)).toBe(dump.toString());
    expect(await query("SELECT * FROM lines")).toEqual(lines);
    expect(
      await query("SELECT to_regclass('extra') AS extra, nextval('customers_id_seq')::int AS next"),
    ).toEqual([{ extra: null, next: 301 }]);
  });

  it("keeps the meaning and the bytes of any condition", async () => {
    const leaves = [
      "n BETWEEN 1 AND 5",
      "n NOT BETWEEN 2 AND 3",
      "n > 3",
      "v IN ('a', 'b')",
      "v NOT IN ('a', ')')",
    ];
    const { condition } = fc.letrec((tie) => ({
      condition: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(...leaves, "v = '((a AND b) AND c)'"),
        fc
          .tuple(tie("condition"), fc.constantFrom("AND", "OR", "AND NOT"), tie("condition"))
          .map((parts) => `(${parts.join(" ")})`),
      ),
    }));
    const conditions = fc.sample(condition, { seed: 5, numRuns: 60 });
    const { url, query } = await postgres.createDatabase(`
      CREATE TABLE t AS SELECT n, v::varchar FROM generate_series(0, 6) n, unnest('{a,),((a AND b) AND c)}'::text[]) v;
      CREATE TABLE "it's (odd" (n int, v varchar, ${conditions.map((each) => `CHECK (${each})`).join(", ")});
      CREATE VIEW answers AS SELECT ${conditions.map((each, n) => `${each} AS c${n}`).join(", ")} FROM t`);
    const answers = await query("SELECT * FROM answers");
    const dump = await dumpDatabase(url);
    await restoreDatabase(url, dump);
    expect(await textOf(url)).toBe(dump.toString());
    expect(await query("SELECT * FROM answers")).toEqual(answers);
  });

  it("brings back a dropped database with its encoding, for an owner who is no superuser", async () => {
    const name = `the "shop's" =db`;
    const quoted = `"the ""shop's"" =db"`;
    await postgres.query("postgres", `CREATE ROLE app LOGIN CREATEDB PASSWORD '${postgres.password}'`);
    await postgres.query(
      "postgres",
      `CREATE DATABASE ${quoted} OWNER app ENCODING LATIN1 TEMPLATE template0`,
    );
    await postgres.query(name, "CREATE TABLE t AS SELECT 1 AS n", "app");
    const url = postgres.urlOf(name, "app");
    await tryDatabase(url);
    const dump = await dumpDatabase(url);

    await postgres.query("postgres", `DROP DATABASE ${quoted}`);
    await expect(dumpDatabase(url)).rejects.toThrow("does not exist");
    await restoreDatabase(url, dump);
    expect(await textOf(url)).toBe(dump.toString());
    expect(await postgres.query(name, "SHOW server_encoding")).toEqual([{ server_encoding: "LATIN1" }]);

    await postgres.query(name, "CREATE SCHEMA theirs");
    await expect(tryDatabase(url)).rejects.toThrow("does not own the schema theirs");
  });

  it("changes nothing when its restore fails at the very end, or it is cut short", async () => {
    const { url, query } = await postgres.createDatabase(
      "CREATE ROLE gone; CREATE TABLE t (); GRANT SELECT ON t TO gone; SELECT lo_from_bytea(1, 'x')",
    );
    const dump = await dumpDatabase(url);
    await query("DROP TABLE t; DROP ROLE gone; CREATE TABLE since ()");
    const before = await textOf(url);

    await expect(restoreDatabase(url, dump)).rejects.toThrow('role "gone" does not exist');
    await expect(restoreDatabase(url, dump.subarray(0, -50))).rejects.toThrow("not a whole dump");
    expect(await textOf(url)).toBe(before);
  });

  it("names the limit that stopped it", async () => {
    const { name, url } = await postgres.createDatabase("CREATE TABLE t AS SELECT repeat('x', 9000) AS x");
    const dump = await dumpDatabase(url);
    await expect(dumpDatabase(url, { ...POSTGRES_LIMITS, dumpBytes: 5000 })).rejects.toThrow("5000 bytes");

    const holder = await postgres.connect(name);
    await holder.query("BEGIN; LOCK TABLE t");
    const impatient = { ...POSTGRES_LIMITS, lockSeconds: 0.1 };
    await expect(dumpDatabase(url, impatient)).rejects.toThrow("held a lock");
    await expect(restoreDatabase(url, dump, impatient)).rejects.toThrow("held a lock");
    await expect(restoreDatabase(url, dump, { ...POSTGRES_LIMITS, programSeconds: 0.3 })).rejects.toThrow(
      "time limit",
    );
    await holder.end();
  });

  it("says that a password is wrong without repeating it", async () => {
    const url = postgres.urlOf("postgres").replace("sesame", "barley");
    const error = await dumpDatabase(url).catch((thrown) => thrown);
    expect(error.message).toContain("password authentication failed");
    expect(`${error.stack} ${JSON.stringify(error)}`).not.toContain("barley");
  });
});

describe("a URL", () => {
  it("gives back any escaped password, and an address without it", () => {
    fc.assert(
      fc.property(fc.string({ minLength: 1, unit: "grapheme" }), (password) => {
        const url = `postgres://app:${encodeURIComponent(password)}@[::1]:6543/shop?schema=public&sslmode=require`;
        expect(connectionOf(url)).toMatchObject({
          PGPASSWORD: password,
          PGHOST: "::1",
          PGSSLMODE: "require",
        });
        expect(addressOf(url)).toBe("[::1]:6543/shop");
      }),
      { seed: 5 },
    );
  });

  it.each([
    ["mysql://app:hunter2@db/shop", "must look like"],
    ["postgres://app:12/hunter2@db/shop", "must look like"],
    ["postgres://app:hunter2@db", "must look like"],
    ["postgres://app:hunter2@/shop", "must name a host"],
    ["postgres://app:hunter2%@db/shop", "percent-escape"],
    ["postgres://db/shop?hunter2=1", "must be among"],
  ])("%s is refused", (url, cause) => {
    expect(() => connectionOf(url)).toThrow(cause);
    expect(() => connectionOf(url)).not.toThrow("hunter2");
  });
});
