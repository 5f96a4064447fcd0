import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { build, type BuildOptions } from "esbuild";
import type TypeScript from "typescript";

const SOURCE = "lib/interfaces/sdk";
const TARGET = "dist/sdk";

/** Each file is declared by itself, which takes a fraction of the time that checking a program does. */
function writeDeclarations(): void {
  // Importing it would first scan all of its source for named exports.
  const ts = createRequire(import.meta.url)("typescript") as typeof TypeScript;
  const names = new Set(["index"]);
  for (const name of names) {
    const fileName = path.join(SOURCE, `${name}.ts`);
    const { outputText, diagnostics = [] } = ts.transpileDeclaration(readFileSync(fileName, "utf8"), {
      fileName,
    });
    const [fault] = diagnostics;
    if (fault) throw new Error(`${fileName}: ${ts.flattenDiagnosticMessageText(fault.messageText, "\n")}`);
    writeFileSync(path.join(TARGET, `${name}.d.ts`), outputText);
    for (const { fileName: imported } of ts.preProcessFile(outputText).importedFiles) {
      if (!imported.startsWith("./"))
        throw new Error(`${fileName}: the SDK's types must not need ${imported}`);
      names.add(imported.slice(2));
    }
  }
}

/** One CommonJS file serves `import` and `require` alike, so `instanceof` holds in a program that uses both. */
export async function buildSdk(options: BuildOptions): Promise<void> {
  await build({ ...options, entryPoints: [path.join(SOURCE, "index.ts")], outdir: TARGET, format: "cjs" });
  writeFileSync(path.join(TARGET, "package.json"), '{ "type": "commonjs" }\n');
  writeDeclarations();
}
