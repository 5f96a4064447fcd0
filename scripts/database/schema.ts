import { readFileSync } from "node:fs";
import path from "node:path";
import type { Dialect } from "../../lib/platform/database/migrate";
import { PACKAGE_ROOT } from "../../lib/platform/package-root";

export function readSchema(): string {
  return readFileSync(path.join(PACKAGE_ROOT, "prisma", "schema.prisma"), "utf8");
}

/** SQLite's schema is PostgreSQL's without the native column types. */
export function schemaFor(dialect: Dialect, schema: string): string {
  if (dialect === "postgresql") return schema;
  return schema
    .replace('provider = "postgresql"', 'provider = "sqlite"')
    .replace(/ +@db\.\w+(\(.*?\))?/g, "");
}
