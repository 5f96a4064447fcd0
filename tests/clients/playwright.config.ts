import path from "node:path";
import { defineConfig } from "@playwright/test";
import panel from "../../playwright.config";
import { PROJECT_ROOT } from "../support/remit-process";
import { DRIVERS } from "./drivers";

/** Started by `run.ts`. Each client is a project, and one runs at a time. */
export default defineConfig({
  ...panel,
  testDir: ".",
  outputDir: path.join(PROJECT_ROOT, "test-results", "clients"),
  workers: 1,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  projects: Object.keys(DRIVERS).map((name) => ({ name, grepInvert: new RegExp(`@not-${name}`) })),
});
