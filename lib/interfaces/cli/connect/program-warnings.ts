import { statSync } from "node:fs";
import path from "node:path";
import type { Surroundings } from "./surroundings";

const TEMPORARY_INSTALL = /\/(_npx|dlx|bunx-[^/]*)\//;

export function withParents(file: string): string[] {
  return file === path.dirname(file) ? [file] : [file, ...withParents(path.dirname(file))];
}

/** Why the paths of Node and Remit may not serve, once they are written into a file that outlives this command. */
export function programWarnings({ program }: Surroundings, { forEveryone = false } = {}): string[] {
  const warnings: string[] = [];
  if (TEMPORARY_INSTALL.test(program[1])) {
    warnings.push(
      `Remit is running from a cache that may be emptied (${program[1]}). Install it for good, and run this again.`,
    );
  }
  for (const file of forEveryone ? program : []) {
    const steps = withParents(file).flatMap((step) => statSync(step, { throwIfNoEntry: false }) ?? []);
    if (steps.some((step) => (step.mode & (step.isDirectory() ? 0o001 : 0o004)) === 0)) {
      warnings.push(`Other users cannot run ${file}. Install it machine-wide, and run this again.`);
    } else if (steps.some(({ uid }) => uid !== 0)) {
      warnings.push(`A user other than root can replace ${file}, which others will now run.`);
    }
  }
  return warnings.map((warning) => `Warning: ${warning}`);
}
