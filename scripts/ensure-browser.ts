import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { findBrowser, findOnPath } from "./find-browser";

const APT_INSTALL =
  "apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-liberation";
const PLAYWRIGHT_INSTALL = "npx playwright install --no-shell chromium";

/** Only Debian itself: Ubuntu's package of that name is a stub for a snap. */
function mayUseDebianPackage(): boolean {
  const debian =
    existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
  return debian && process.getuid?.() === 0 && findOnPath("apt-get") !== undefined;
}

if (!findBrowser()) {
  const command = mayUseDebianPackage() ? APT_INSTALL : PLAYWRIGHT_INSTALL;
  console.log(
    `No Chromium was found on PATH or in REMIT_TEST_BROWSER, so one is being installed:\n  ${command}`,
  );
  spawnSync(command, {
    shell: true,
    stdio: "inherit",
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  });
  if (!findBrowser()) {
    console.error(
      "The browser tests cannot run without Chromium. Install it, for example with `sudo apt-get install chromium`, or set REMIT_TEST_BROWSER to its path.",
    );
    process.exit(1);
  }
}
