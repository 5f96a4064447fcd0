import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";

function findPackageRoot(folder: string): string {
  if (existsSync(path.join(folder, "package.json"))) return folder;
  const parent = path.dirname(folder);
  if (parent === folder) throw new Error("Remit's own package.json is missing");
  return findPackageRoot(parent);
}

/** Where migrations and the built panel are, whether this runs from source or from the bundle. */
export const PACKAGE_ROOT = findPackageRoot(import.meta.dirname);

export const VERSION = z
  .object({ version: z.string() })
  .parse(JSON.parse(readFileSync(path.join(PACKAGE_ROOT, "package.json"), "utf8"))).version;
