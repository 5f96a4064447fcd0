// The only place where a runbook's values meet the shell.
import type { Functions, Tool } from "./runbook";
import { namesIn, nodesOfScript } from "./syntax";
import { holds, type Values } from "./values";

/** One word for bash, whatever it holds. Control characters are spelled out, so that no value passes for a line of the script. */
export function quoteWord(text: string): string {
  if (/^[\w/.:@%+,-]+$/.test(text)) return text;
  const spell = (char: string): string => `'$'\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}''`;
  return `'${text.replaceAll("'", "'\\''").replace(/(?=\p{ASCII})\p{Cc}/gu, spell)}'`;
}

/** The program is never read as a keyword, such as `time`. */
export function writeArguments([program = "", ...rest]: readonly string[]): string {
  const name = /^(?:time|coproc|function|if|for|while|until|case|select)$/.test(program)
    ? `'${program}'`
    : quoteWord(program);
  return [name, ...rest.map(quoteWord)].join(" ");
}

const comment = (text: string): string => `# ${text.replace(/[\s\p{Cc}]+/gu, " ")}`;

/** Unless that would change a text or a here-document in it. */
function indented(body: string): string {
  const spansLines = nodesOfScript(body).some(
    (node) => node.type === "HereDoc" || (node.type === "Word" && node.text.includes("\n")),
  );
  return spansLines ? body : body.replace(/^(?=.)/gm, "  ");
}

export interface ScriptSetting {
  functions: Functions;
  /** The names of all parameters. One with no value is passed as empty text. */
  parameters: readonly string[];
  values: Values;
}

/**
 * The values come first, as arguments, so that nothing in the script can change how they are read. The script and the
 * functions that it calls follow.
 */
export function writeScript(
  about: string,
  script: string,
  { functions, parameters, values }: ScriptSetting,
): string {
  const [read, called] = [new Set<string>(), new Map<string, string>()];
  function gather(text: string): void {
    const { variables, calls } = namesIn(text);
    for (const name of variables) read.add(name);
    for (const name of calls.filter((each) => Object.hasOwn(functions, each))) {
      const form = functions[name]?.find(({ when }) => holds(when, values));
      if (!form || called.has(name)) continue;
      called.set(name, form.script);
      gather(form.script);
    }
  }
  gather(script);
  const passed = parameters.filter((name) => read.has(name));
  return [
    comment(about),
    ...passed.map((name) => `set -- ${quoteWord(values.get(name) ?? "")}; ${name}=$1`),
    "set -euo pipefail",
    ...[...called].map(([name, body]) => `\n${name}() {\n${indented(body.trimEnd())}\n}`),
    `\n${script.trimEnd()}`,
  ].join("\n");
}

const TOOL_FUNCTIONS = `lacking=0
is_installed() {
  type -P "$1" >/dev/null && return
  echo "$1 is needed, but is not installed, or is not on the server's PATH."
  lacking=1
  return 1
}
need() {
  is_installed "$1" && echo "$1 is installed."
}
need_version() {
  is_installed "$1" || return
  found=$("$1" "$3" 2>&1 | grep -oE '(^|[ v(/_-])[0-9]+([.][0-9]+)*' | head -n 1 | tr -cd '0-9.')
  if [ -n "$found" ] && printf '%s\\n' "$2" "$found.0.0.0.0.0" | sort -V -C; then
    echo "$1 $found is installed ($2 or later is needed)."
  else
    echo "$1 $2 or later is needed, but its version is \${found:-unknown}."
    lacking=1
  fi
}`;

/** Names every tool that is missing or too old, and then fails. */
export function writeToolCheck(tools: readonly Tool[]): string {
  const needs = tools.map(({ name, version, flag }) =>
    writeArguments(version ? ["need_version", name, version, flag] : ["need", name]),
  );
  return [comment("Check the tools"), TOOL_FUNCTIONS, ...new Set(needs), '[ "$lacking" = 0 ]'].join("\n");
}
