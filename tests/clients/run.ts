// `npm run test:clients [-- CLIENT… [PLAYWRIGHT OPTION…]]`
import { createRequire } from "node:module";
import path from "node:path";
import { DRIVERS } from "./drivers";
import { install } from "./support/install";
import { checkIsolation, runIsolated } from "./support/isolation";

const args = process.argv.slice(2);
const firstOption = args.findIndex((arg) => arg.startsWith("-"));
const named = firstOption < 0 ? args : args.slice(0, firstOption);
const known = Object.keys(DRIVERS);
const chosen = named.length > 0 ? named : known;

try {
  const unknown = chosen.find((name) => !known.includes(name));
  if (unknown)
    throw new Error(`"${unknown}" is not a client of this suite. Choose from ${known.join(", ")}.`);
  checkIsolation();
  for (const name of chosen) install(DRIVERS[name]);
} catch (error) {
  console.error(error.message);
  process.exit(2);
}

process.exitCode = runIsolated([
  process.execPath,
  createRequire(import.meta.url).resolve("@playwright/test/cli"),
  "test",
  `--config=${path.join(import.meta.dirname, "playwright.config.ts")}`,
  ...chosen.map((name) => `--project=${name}`),
  ...args.slice(named.length),
]);
