import { anchor, homeOf } from "../../paths";
import type { Call } from "../../shell/call";
import { local } from "./shared";

/** Settings whose value git runs as a command. */
const RUNS_VALUE = /^(?:core\.(?:pager|editor|sshcommand|fsmonitor)|sequence\.editor|diff\.external)$/;
/** Settings that decide where pushes and credentials go. */
const REDIRECTS = /^(?:remote\..*url|url\..*insteadof|credential\..*|http\..*proxy|include\.path)$/;

/** What a setting does, whether it is stored or given with `-c`. */
export function applySetting(call: Call, key: string, value: string): void {
  const name = key.toLowerCase();
  if (name === "core.hookspath") call.can("git.skip_hooks");
  else if (RUNS_VALUE.test(name)) call.runShell(value);
  else if (name.startsWith("alias.")) call.runShell(value.startsWith("!") ? value.slice(1) : `git ${value}`);
}

export function config(call: Call): void {
  const [first = "", ...rest] = call.operands;
  const verb = /^(?:get|list|set|unset|edit|rename-section|remove-section)$/.test(first) ? first : undefined;
  const [key = "", value] = verb ? rest : call.operands;
  const onlyReads =
    verb === "get" || verb === "list" || call.has("--get", "--get-all", "--get-regexp", "-l", "--list");
  const removes =
    verb !== undefined || call.has("--unset", "--unset-all", "--remove-section", "-e", "--edit");
  const file = call.value("-f", "--file");
  if (onlyReads || (value === undefined && !removes)) return call.read(file ?? "-");

  applySetting(call, key, value ?? "");
  if (file !== undefined) call.write(file);
  else if (call.has("--global"))
    call.write(anchor(".gitconfig", call.variable("HOME") ?? homeOf(call.frame.analysis.place)));
  else if (call.has("--system")) call.write("/etc/gitconfig");
  else if (REDIRECTS.test(key.toLowerCase())) call.write(".git/config");
  else local(call);
}
