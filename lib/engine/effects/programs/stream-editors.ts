import { namesCredential } from "../credentials";
import { derivedFrom, SECRET, UNKNOWN } from "../marks";
import type { Call } from "../shell/call";
import { all, readsValuesOf, type Program } from "./program";
import { inputOf } from "./text";

const SED_WRITE = /^(?:[\d,$]{0,20}|.{0,200}\/[gp]?) ?w +([~/.][^\s]*)$/;
const SED_MASKS_VALUES = /^s\/=\.[*+]\$?\/[^/&\\]*\/g?$/;
const SED_EXECUTE = /^[\d,$]{0,20}e (.+)$/;
const AWK_SYSTEM = /\bsystem ?\( ?(?:"([^"]{0,1000})" ?(\))?)?/g;
const AWK_VARIABLE = /\bin ENVIRON\b|\bENVIRON\["(\w+)"\]/g;
const AWK_REDIRECT = /\bprintf?\b[^;{}>()]{0,200}>>? ?"([^"]{1,1000})"/g;

/** The output mixes the script's own text with the input's. */
function rewritten(input: string): string {
  return UNKNOWN + derivedFrom(input);
}

function sed(call: Call): void {
  // BSD sed takes the backup suffix as a word of its own: `sed -i '' …`.
  const inPlace = call.has("-i", "-I", "--in-place");
  const operands =
    inPlace && /^(?:\.\w+)?$/.test(call.operands[0] ?? "-") ? call.operands.slice(1) : call.operands;
  const hasScriptOption = call.has("-e", "--expression", "-f", "--file");
  const paths = operands.slice(hasScriptOption ? 0 : 1);
  if (!hasScriptOption && !call.has("-n") && SED_MASKS_VALUES.test(operands[0] ?? "")) call.showNoContent();
  const input = inputOf(call, paths);
  call.print(inPlace ? "" : rewritten(input));
  if (inPlace) paths.forEach((path) => call.write(path));
  for (const script of hasScriptOption ? call.values("-e", "--expression") : operands.slice(0, 1)) {
    const command = SED_EXECUTE.exec(script)?.[1];
    if (command !== undefined) call.runShell(command);
    const output = SED_WRITE.exec(script)?.[1];
    if (output !== undefined && !output.endsWith("/") && !output.endsWith("/g")) call.write(output);
  }
}

function awk(call: Call): void {
  const program = call.has("-f", "--file") ? undefined : (call.operands[0] ?? "");
  const paths = call.operands.slice(program === undefined ? 0 : 1).filter((word) => !/^\w+=/.test(word));
  const input = inputOf(call, paths);
  if (call.value("-i") === "inplace") paths.forEach((path) => call.write(path));
  for (const [, source, closed] of program?.matchAll(AWK_SYSTEM) ?? []) {
    if (source === undefined) call.opaque("a command that awk builds");
    else call.runShell(closed ? source : source + derivedFrom(input));
  }
  for (const [, path = ""] of program?.matchAll(AWK_REDIRECT) ?? []) call.write(path);
  const names = [...(program?.matchAll(AWK_VARIABLE) ?? [])].map(([, name]) => name);
  const showsSecret = names.some((name) => name === undefined || namesCredential(name));
  call.print(rewritten(input) + (showsSecret ? SECRET : ""));
}

export const STREAM_EDITORS: Program[] = [
  {
    names: "sed gsed",
    abbreviates: true,
    valued: "-e --expression -f --file -l",
    attached: "-i -I",
    does: all(sed, readsValuesOf("-f --file")),
    examples: {
      "sed -n '/^def a/,/^def /p' a.py": "read a.py",
      "sed -Ei.bak -e s/a/b/ a": "read a, write a",
      "sed -i '' s/a/b/ a": "read a, write a",
      "sed '1e rm b' a": "read a, delete b",
      "sed -n 'w /etc/x' a": "read a, write /etc/x",
    },
  },
  {
    names: "awk gawk mawk nawk",
    valued: "-F -v -f --file -i",
    does: all(awk, readsValuesOf("-f --file")),
    examples: {
      "awk 'BEGIN { for (n in ENVIRON) print ENVIRON[n] }'": "secret.read:environment variables",
      "awk 'BEGIN { print ENVIRON[\"TZ\"] }'": "",
      "awk -F / '/x/ {print $2}' n=1 a": "read a",
      "awk '{system(\"rm -r \" $1)}' a": "read a, unresolved",
      "awk '{print > \"/etc/x\"}'": "write /etc/x",
    },
  },
];
