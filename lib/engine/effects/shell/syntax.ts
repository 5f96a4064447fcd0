import type { Command, Statement } from "unbash";

const REFERENCE = /\$\{?([A-Za-z_]\w*)/g;

export interface Block {
  readonly commands: readonly Statement[];
}

/** The name, as written, of the program that a block starts with. */
export function firstProgramOf(block: Block | undefined): string | undefined {
  const first = block?.commands[0]?.command;
  const chained = first?.type === "AndOr" ? first.commands[0] : first;
  const piped = chained?.type === "Pipeline" ? chained.commands[0] : chained;
  return piped?.type === "Command" ? piped.name?.value : undefined;
}

/** The variables that a command's words and redirections mention. */
export function referencedNames({ prefix, name, suffix }: Command): Set<string> {
  const names = new Set<string>();
  for (const item of [...prefix, name, ...suffix]) {
    const text = item && ("text" in item ? item.text : "target" in item ? item.target?.text : undefined);
    if (text?.includes("$")) for (const [, found = ""] of text.matchAll(REFERENCE)) names.add(found);
  }
  return names;
}
