import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type * as SchemaEngineWasm from "@prisma/schema-engine-wasm";
import type { Dialect } from "../../lib/platform/database/migrate";
import { schemaFor } from "./schema";
import { migratedScratchDatabase } from "./scratch-database";

type Bindings = typeof SchemaEngineWasm & { __wbg_set_wasm(exports: WebAssembly.Exports): void };

/** Prisma's own schema engine, in its WebAssembly build: the native one would have to be downloaded. */
async function loadSchemaEngine(): Promise<Bindings> {
  const bindingsFile = createRequire(import.meta.url).resolve("@prisma/schema-engine-wasm/schema_engine_bg");
  const bindings = (await import(pathToFileURL(bindingsFile).href)) as Bindings;
  const { instance } = await WebAssembly.instantiate(
    readFileSync(path.join(path.dirname(bindingsFile), "schema_engine_bg.wasm")),
    { "./schema_engine_bg.js": bindings as unknown as WebAssembly.ModuleImports },
  );
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } });
  bindings.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as (() => void) | undefined)?.();
  return bindings;
}

let loading: Promise<Bindings> | undefined;

/** The SQL that would take the migrated database to `postgresSchema`, or nothing when the two agree. */
export async function findDrift(dialect: Dialect, postgresSchema: string): Promise<string | undefined> {
  const { SchemaEngine } = await (loading ??= loadSchemaEngine());
  const content = schemaFor(dialect, postgresSchema);
  const files = [{ path: "schema.prisma", content }];
  const scratch = await migratedScratchDatabase(dialect);
  try {
    const engine = await SchemaEngine.new(
      { datamodels: [["schema.prisma", content]] },
      () => undefined,
      bindMigrationAwareSqlAdapterFactory(scratch.adapter),
    );
    const { exitCode, stdout } = await engine.diff({
      from: { tag: "schemaDatasource", files, configDir: "." },
      to: { tag: "schemaDatamodel", files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    });
    return exitCode === 0 ? undefined : (stdout ?? "");
  } finally {
    await scratch.remove();
  }
}
