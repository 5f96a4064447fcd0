import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import Sqlite from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "@/tests/support/scratch";
import { migrate } from "./migrate";

const FAMILY = `
  CREATE TABLE parent (id TEXT PRIMARY KEY);
  CREATE TABLE child (parent TEXT REFERENCES parent (id) ON DELETE CASCADE);
  INSERT INTO parent VALUES ('a');
  INSERT INTO child VALUES ('a');`;

async function migratedOnce() {
  const scratch = scratchFolder();
  const sqlite = new Sqlite(scratch.at("test.db"));
  onTestFinished(() => (sqlite.close(), scratch.remove()));
  const rows = (sql) => sqlite.prepare(sql).all();
  const run = () => migrate({ run: (sql) => sqlite.exec(sql), rows }, "sqlite", scratch.at("migrations"));
  function ship(name, sql) {
    mkdirSync(scratch.at("migrations", name), { recursive: true });
    writeFileSync(scratch.at("migrations", name, "migration.sql"), sql);
  }
  ship("1_family", FAMILY);
  await run();
  sqlite.exec("PRAGMA foreign_keys=ON");
  return { scratch, rows, run, ship };
}

test("applies each migration once, also from a checkout with Windows line ends", async () => {
  const { run, rows, ship } = await migratedOnce();
  ship("1_family", FAMILY.replaceAll("\n", "\r\n"));
  await run();
  expect(rows("SELECT * FROM child")).toHaveLength(1);
});

test("rebuilding a table keeps its children", async () => {
  const { run, rows, ship } = await migratedOnce();
  ship(
    "2_rebuild",
    `CREATE TABLE next (id TEXT PRIMARY KEY, name TEXT);
     INSERT INTO next (id) SELECT id FROM parent;
     DROP TABLE parent;
     ALTER TABLE next RENAME TO parent;`,
  );
  await run();
  expect(rows("SELECT name FROM child JOIN parent ON id = child.parent")).toEqual([{ name: null }]);
});

test.each([
  ["fails", "SELECT * FROM nowhere", /nowhere/],
  ["would orphan a record", "DELETE FROM parent", /without their parent/],
])("applies none when one %s", async (_how, sql, cause) => {
  const { run, rows, ship } = await migratedOnce();
  ship("2_good", "INSERT INTO parent VALUES ('b')");
  ship("3_bad", sql);
  await expect(run()).rejects.toThrow(cause);
  expect(rows("SELECT id FROM parent")).toEqual([{ id: "a" }]);
});

test("refuses an edited migration, and a database from a newer release", async () => {
  const { run, ship, scratch } = await migratedOnce();
  ship("1_family", `${FAMILY} -- edited`);
  await expect(run()).rejects.toThrow("Migration 1_family differs");
  rmSync(scratch.at("migrations", "1_family"), { recursive: true });
  await expect(run()).rejects.toThrow("written by a newer Remit");
});
