import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { PACKAGE_ROOT } from "../../lib/platform/package-root";
import { readSchema, schemaFor } from "./schema";

export function generateClient(): void {
  const derivedSchema = path.join(PACKAGE_ROOT, "prisma", "derived-sqlite.prisma");
  const prisma = createRequire(import.meta.url).resolve("prisma/build/index.js");
  writeFileSync(derivedSchema, schemaFor("sqlite", readSchema()));
  try {
    execFileSync(process.execPath, [prisma, "generate", "--no-hints", "--schema", derivedSchema], {
      stdio: ["ignore", "ignore", "inherit"],
      // `generate` never runs the native engine, but would download it unless some executable is named.
      env: { ...process.env, CHECKPOINT_DISABLE: "1", PRISMA_SCHEMA_ENGINE_BINARY: process.execPath },
    });
  } finally {
    rmSync(derivedSchema);
  }
}
