import { readFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { PACKAGE_ROOT } from "../../../../platform/package-root";

const COMMAND_LINE = /^const REMIT_COMMAND = (\[.*\]);\r?$/m;

export function pluginText(program: readonly string[]): string {
  return [
    "// Written by `remit connect opencode`, which replaces any change.",
    `const REMIT_COMMAND = ${JSON.stringify(program)};`,
    readFileSync(path.join(PACKAGE_ROOT, "dist", "opencode-plugin.js"), "utf8"),
  ].join("\n");
}

/** What a copy of the plugin runs. Gives nothing for a file that is not Remit's plugin. */
export function programOfPlugin(text: string): string[] | undefined {
  try {
    return z
      .array(z.string())
      .min(1)
      .parse(JSON.parse(COMMAND_LINE.exec(text)?.[1] ?? ""));
  } catch {
    return undefined;
  }
}
