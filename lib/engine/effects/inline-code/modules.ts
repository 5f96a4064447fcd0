import type { Token } from "./tokens";

/** The modules whose functions have names too common to mean anything alone, such as `run` and `remove`. */
const MODULE = /^(?:node:)?(os|shutil|subprocess|fs|child_process)(?:\/promises)?$/;

function moduleNamedBy(token: Token | undefined): string[] {
  return MODULE.exec(token?.text ?? "")?.slice(1) ?? [];
}

/** Those that the source takes bare names from: `from os import …`, `import … from "fs"`, `{ … } = require("fs")`. */
export function importedModules(tokens: readonly Token[]): string[] {
  const modules = tokens.flatMap(({ kind, text }, at) => {
    if (kind !== "name") return [];
    if (text === "from") return moduleNamedBy(tokens[at + 1]);
    return text === "require" && tokens[at - 2]?.text === "}" ? moduleNamedBy(tokens[at + 2]) : [];
  });
  return [...new Set(modules)];
}

/** The modules that the undotted name at `at` could belong to. */
export function ownersOf(
  tokens: readonly Token[],
  at: number,
  imported: readonly string[],
): readonly string[] {
  const isMethod = tokens[at - 1]?.text === ".";
  // The receiver may be the module itself: `require("fs").rename(…)`.
  return isMethod ? moduleNamedBy(tokens[at - 3]) : imported;
}
