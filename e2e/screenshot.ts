// Draws the README's pictures from a real server: `npm run build && npx tsx e2e/screenshot.ts`.
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { LAUNCH_OPTIONS } from "../playwright.config";
import { write } from "../tests/support/sandboxed";
import { signInWithToken, startRemit } from "./support/remit";
import { setScene } from "./support/scene";
import { block, button, confirm, field } from "./support/test";

const IMAGES = path.resolve(import.meta.dirname, "..", "docs", "images");

const remit = await startRemit();
const browser = await chromium.launch(LAUNCH_OPTIONS);
try {
  const shop = path.join(remit.workspace, "..", "store");
  write(path.join(shop, "src/checkout/total.ts"), "export const total = (cents) => Math.ceil(cents);\n");
  async function perform({ parameters }, decision) {
    if (decision === "allow" && parameters.content)
      write(path.join(shop, parameters.path), parameters.content);
    await sleep(1500);
  }
  const { operator, running, held } = await setScene(remit, perform, {
    location: "local",
    workspaces: [shop],
  });
  const context = await browser.newContext({
    baseURL: remit.url,
    viewport: { width: 1360, height: 600 },
    deviceScaleFactor: 1.5,
    timezoneId: "UTC",
  });
  await signInWithToken(context, operator.secret);
  const page = await context.newPage();

  await page.goto(`/approvals/${held.approvalId}`);
  await page.locator("button:enabled", { hasText: "Approve once" }).waitFor();
  await page.screenshot({ path: path.join(IMAGES, "approval.png") });

  await page.goto(`/intents/${running.id}`);
  await page.locator(".recharts-bar-rectangle path").first().waitFor();
  await page.setViewportSize({ width: 1360, height: 1450 });
  await page.screenshot({ path: path.join(IMAGES, "intent.png") });

  await page.setViewportSize({ width: 1360, height: 1120 });
  await page.goto("/world-model/edit");
  const dialog = await confirm(page, "Protect files…", "Write it into the draft", {
    "Files or folders": "src/checkout",
    "Examples it must catch": "rm src/checkout/total.ts",
    "Examples it must let pass": "cat src/checkout/total.ts",
  });
  await dialog.waitFor({ state: "hidden" });
  await field(page, "Command").fill("sed -i s/round/floor/ src/checkout/total.ts");
  await button(page, "Try it").click();
  await button(page, "Run the back-test").click();
  await block(page, "Newly denied").waitFor();
  await page.evaluate(() => scrollTo(0, 0));
  await page.screenshot({ path: path.join(IMAGES, "world-model.png") });
} finally {
  await browser.close();
  await remit.stop();
}
