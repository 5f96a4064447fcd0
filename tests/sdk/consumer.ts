import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { PROJECT_ROOT } from "../support/remit-process";
import { runNode } from "./support";

const TSC = path.join(PROJECT_ROOT, "node_modules", "typescript", "lib", "tsc.js");

const LOADS = `
import { createRequire } from "node:module";
import * as imported from "remit-control/sdk";
import { ActionDeniedError, createRemit, RemitClientError } from "remit-control/sdk";

const require = createRequire(import.meta.url);
const required = require("remit-control/sdk");
console.log(JSON.stringify({
  names: Object.keys(required),
  same: Object.keys(required).every((name) => required[name] === imported[name]),
  loaded: Object.keys(require.cache).filter((file) => !file.includes("/node_modules/zod/")),
  deep: ["package.json", "bin/remit.cjs"].map((file) => require.resolve("remit-control/" + file)),
}));
`;

const TYPED = `
import { ActionDeniedError, createRemit, type Verdict } from "remit-control/sdk";

export async function use(error: unknown): Promise<Verdict | number> {
  const intent = await createRemit().openIntent({ rawInput: "Count the words", workspace: "/work" });
  const count = intent.guard(async (path: string) => path.length, {
    action: (path) => ({ type: "file_read", parameters: { path } }),
    result: (words) => ({ ok: true, output: words.toFixed() }),
  });
  // @ts-expect-error The tool's parameters are kept.
  await count(7);
  // @ts-expect-error An action's parameters follow its type.
  await intent.propose({ type: "file_read", parameters: { command: "ls" } });
  return error instanceof ActionDeniedError ? error.verdict : count("a.txt");
}
`;

/** These take a scratch project in which `remit-control` is installed. */
export async function expectSdkToLoad(scratch) {
  writeFileSync(scratch.at("loads.mjs"), LOADS);
  expect(JSON.parse((await runNode(["loads.mjs"], scratch.root)).stdout)).toEqual({
    names: ["ActionDeniedError", "RemitClientError", "createRemit"],
    same: true,
    loaded: [expect.stringMatching(/\/dist\/sdk\/index\.js$/)],
    deep: [expect.stringMatching(/\/package\.json$/), expect.stringMatching(/\/bin\/remit\.cjs$/)],
  });
}

/** Checks the SDK's declarations too, with no types but the language's own and `AbortSignal`. */
export async function expectSdkToTypeCheck(scratch, module, moduleResolution) {
  const files = module === "nodenext" ? ["typed.mts", "typed.cts"] : ["typed.ts"];
  for (const file of files) writeFileSync(scratch.at(file), TYPED);
  writeFileSync(scratch.at("globals.d.ts"), "interface AbortSignal { readonly aborted: boolean }");
  const compilerOptions = {
    module,
    moduleResolution,
    strict: true,
    noEmit: true,
    types: [],
    lib: ["es2020"],
  };
  writeFileSync(
    scratch.at("tsconfig.json"),
    JSON.stringify({ compilerOptions, files: [...files, "globals.d.ts"] }),
  );
  const { stdout } = await runNode([TSC, "--listFiles"], scratch.root).catch((error) => error);
  const others = stdout
    .trim()
    .split("\n")
    .filter((line) => !/^\S*\/(typescript\/lib\/lib\.[\w.]+|dist\/sdk\/[\w-]+\.d\.ts)$/.test(line));
  expect(others).toEqual([...files, "globals.d.ts"].map((file) => scratch.at(file)));
}
