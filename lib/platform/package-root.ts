import { existsSync } from "node:fs";
import path from "node:path";

function findPackageRoot(folder: string): string {
  if (existsSync(path.join(folder, "package.json"))) return folder;
  const parent = path.dirname(folder);
  if (parent === folder) throw new Error("Remit's own package.json is missing");
  return findPackageRoot(parent);
}

/** Where migrations and the built panel are, whether this runs from source or from the bundle. */
export const PACKAGE_ROOT = findPackageRoot(import.meta.dirname);
