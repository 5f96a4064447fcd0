import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";

const PROGRAM_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

export function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.map((folder) => path.join(folder, name)).find((file) => existsSync(file));
}

/** The Chromium named by `REMIT_TEST_BROWSER`, else one on PATH, else Playwright's own. */
export function findBrowser(): string | undefined {
  const named = process.env.REMIT_TEST_BROWSER;
  if (named) {
    const found = existsSync(named) ? named : findOnPath(named);
    if (!found)
      throw new Error(`REMIT_TEST_BROWSER names ${named}, which does not exist. Correct it or unset it.`);
    return found;
  }
  return [...PROGRAM_NAMES.map(findOnPath), chromium.executablePath()].find(
    (file) => file && existsSync(file),
  );
}
