import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/find-browser";

export const LAUNCH_OPTIONS = {
  executablePath: findBrowser(),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
  ],
};

/** What `npm test` has time for. The rest is for `npm run test:slow`. */
const QUICK = /\/(?:main-job|plans)\.spec/;

/** Each test starts its own `remit serve` from the production build, so there is no shared web server. */
export default defineConfig({
  testDir: "e2e",
  projects: [
    { name: "quick", testMatch: QUICK },
    { name: "slow", testIgnore: QUICK },
  ],
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  // A browser can hang by itself. A test that passes only the second time is listed as flaky.
  retries: 1,
  timeout: 150_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: { launchOptions: LAUNCH_OPTIONS, actionTimeout: 20_000, screenshot: "only-on-failure" },
});
