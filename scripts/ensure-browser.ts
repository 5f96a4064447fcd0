import { findBrowser } from "./find-browser";
import { aptInstall, mayUseApt, runInstaller } from "./system-packages";

const PLAYWRIGHT_INSTALL = "npx playwright install --no-shell chromium";

if (!findBrowser()) {
  // Only Debian itself: Ubuntu's package of that name is a stub for a snap.
  const command = mayUseApt(["debian"]) ? aptInstall(["chromium", "fonts-liberation"]) : PLAYWRIGHT_INSTALL;
  runInstaller("No Chromium was found on PATH or in REMIT_TEST_BROWSER, so one is being installed", command);
  if (!findBrowser()) {
    console.error(
      "The browser tests cannot run without Chromium. Install it, for example with `sudo apt-get install chromium`, or set REMIT_TEST_BROWSER to its path.",
    );
    process.exit(1);
  }
}
