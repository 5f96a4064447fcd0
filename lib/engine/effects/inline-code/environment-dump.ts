import { namesCredential } from "../credentials";
import type { Token } from "./tokens";

const PRINTS =
  /^(?:print|println|pprint|print_r|var_dump|puts|pp?|say|echo|console\.(?:log|dir|table|error))$/;
const ENVIRONMENT = /^(?:os\.environ|process\.env|ENV|\$_ENV|(?:os\.|Sys\.)?getenv)(?:\.(\w+))?/;
const WALKS = /^(?:items|values|each|each_pair|to_h|to_a|inspect)$/;
const WRAPS = /^(?:dict|sorted|str|json\.dumps|JSON\.stringify)$/;

function isPrinted(tokens: readonly Token[], at: number): boolean {
  const before = tokens
    .slice(Math.max(at - 6, 0), at)
    .findLast(({ kind, text }) => kind !== "string" && !/^[(,+]$/.test(text) && !WRAPS.test(text));
  return before !== undefined && PRINTS.test(before.text);
}

/** Whether the code prints the whole environment, walks it and prints, or prints a variable named like a credential. */
export function showsEnvironment(tokens: readonly Token[]): boolean {
  if (!tokens.some(({ kind, text }) => kind === "name" && PRINTS.test(text))) return false;
  return tokens.some(({ kind, text }, at) => {
    const match = kind === "name" ? ENVIRONMENT.exec(text) : null;
    if (!match) return false;
    const [, member] = match;
    const isWalked =
      WALKS.test(member ?? "") || tokens[at - 1]?.text === "%" || tokens[at - 2]?.text === "Object.entries";
    if (isWalked) return true;
    if (!isPrinted(tokens, at)) return false;
    const key = tokens[at + 2];
    if (/^[[(]$/.test(tokens[at + 1]?.text ?? "") && key?.text !== ")")
      return key?.kind === "string" && namesCredential(key.text) && tokens[at + 4]?.text === ")";
    return member === undefined || (namesCredential(member) && tokens[at + 1]?.text === ")");
  });
}
