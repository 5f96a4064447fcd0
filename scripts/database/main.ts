import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { migrationsFolder } from "../../lib/platform/database/migrate";
import { findDrift } from "./find-drift";
import { generateClient } from "./generate-client";
import { readSchema } from "./schema";

const DIALECTS = ["postgresql", "sqlite"] as const;

async function check(): Promise<void> {
  for (const dialect of DIALECTS) {
    const drift = await findDrift(dialect, readSchema());
    if (drift === undefined) {
      console.log(`${dialect}: the migrations match the schema.`);
      continue;
    }
    console.error(`${dialect}: the schema has drifted. Run \`npm run db -- new NAME\` to write:\n${drift}`);
    process.exitCode = 1;
  }
}

async function writeMigration(name: string): Promise<void> {
  const stamp = new Date().toISOString().replace(/\D/g, "").slice(0, 14);
  for (const dialect of DIALECTS) {
    const drift = await findDrift(dialect, readSchema());
    if (drift === undefined) continue;
    const folder = path.join(migrationsFolder(dialect), `${stamp}_${name}`);
    mkdirSync(folder);
    writeFileSync(path.join(folder, "migration.sql"), drift);
    console.log(`Wrote ${folder}`);
  }
  generateClient();
}

const [command, name = ""] = process.argv.slice(2);
if (command === "generate") generateClient();
else if (command === "check") await check();
else if (command === "new" && /^\w+$/.test(name)) await writeMigration(name);
else {
  console.error("Usage: npm run db -- generate | check | new NAME");
  process.exitCode = 2;
}
