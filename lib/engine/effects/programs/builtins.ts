import { derivedFrom, isLiteral, OWN_PROCESS, SECRET, TOKEN, UNKNOWN } from "../marks";
import type { Call } from "../shell/call";
import { changeFolder } from "../shell/change-folder";
import { onlyFolder, valuesOf } from "../shell/variables";
import { nothing, prints, when, type Program } from "./program";
import { runsUnseenSource } from "./unseen-source";

function cd(call: Call): void {
  const [path = valuesOf("HOME", call.frame)[0] ?? UNKNOWN] = call.operands;
  changeFolder(call.frame, path === "-" ? onlyFolder(call.frame.scope.previousFolders) : path);
  call.print("");
}

function declare(call: Call): void {
  const { scope } = call.frame;
  const hidden = call.frame.function?.hidden;
  const exports = (call.name === "export" && !call.has("-n")) || call.has("-x");
  for (const operand of call.has("-f") ? [] : call.operands) {
    const equals = operand.indexOf("=");
    const name = equals < 0 ? operand : operand.slice(0, equals);
    if (call.name === "local" && hidden && !hidden.has(name)) {
      hidden.set(name, scope.get(name));
      scope.assign(name, [""]);
    }
    if (call.name !== "export" && call.has("-n")) scope.assign(name, [UNKNOWN]);
    else if (equals >= 0) scope.assign(name, [operand.slice(equals + 1)], exports);
    else if (exports) scope.assign(name, valuesOf(name, call.frame), true);
  }
  const listsEnvironment = call.operands.length === 0 && call.name !== "local" && !call.has("-f", "-F");
  call.print(listsEnvironment ? SECRET : "");
}

/** At most `count` fields, of which the last is the rest of the line. Undefined when they cannot be told. */
function fieldsOf(call: Call, line: string, count: number): string[] | undefined {
  const separators = call.variable("IFS") ?? " \t";
  if (count === 1) return [line];
  if (!isLiteral(line + separators) || call.has("-d", "-n", "-N", "-u")) return undefined;
  call.frame.analysis.budget.countChars(line.length * separators.length);
  const fields: string[] = [];
  let start = 0;
  for (let at = 0; at < line.length && fields.length < count - 1; at++) {
    if (!separators.includes(line.charAt(at))) continue;
    if (at > start || line.charAt(at) > " ") fields.push(line.slice(start, at));
    start = at + 1;
  }
  return [...fields, line.slice(start).trim()];
}

function read(call: Call): void {
  const line = (call.stdin.split("\n", 1)[0] ?? "").trim();
  const array = call.value("-a");
  const names = call.operands.length > 0 ? call.operands : ["REPLY"];
  const unknown = call.stdin === "" ? UNKNOWN : derivedFrom(call.stdin);
  const fields =
    line === "" ? undefined : fieldsOf(call, line, array === undefined ? names.length : Infinity);
  if (array !== undefined) call.frame.scope.assign(array, fields ?? [unknown]);
  else
    for (const [at, name] of names.entries())
      call.frame.scope.assign(name, [fields ? (fields[at] ?? "") : unknown]);
  call.print("");
}

function readLines(call: Call): void {
  const lines = call.stdin.split("\n").filter(Boolean);
  call.frame.scope.assign(call.operands[0] ?? "MAPFILE", lines.length > 0 ? lines : [UNKNOWN]);
  call.print("");
}

function set(call: Call): void {
  const { scope } = call.frame;
  const [first = "+"] = call.operands;
  if (call.has("-e") || call.values("-o").includes("errexit")) scope.exitsOnError = true;
  if (call.operands.some((word) => /^\+[a-df-z]*e|^errexit$/.test(word))) scope.exitsOnError = false;
  if (call.dashesAt === 0 || !first.startsWith("+")) scope.positional = call.operands;
  call.print(call.args.length === 0 ? SECRET : "");
}

function shift({ frame: { scope, analysis }, operands: [count = "1"] }: Call): void {
  analysis.budget.countChars(scope.positional?.length ?? 0);
  scope.positional = /^\d+$/.test(count) ? scope.positional?.slice(Number(count)) : undefined;
}

/** The state so far goes on where the loop or the function does. */
function leave(call: Call): void {
  const { scope, loop } = call.frame;
  if (call.name === "return") call.frame.function?.returns.push(scope.fork());
  if (call.name === "break") loop?.breaks.push(scope.fork());
  if (call.name === "continue") loop?.continues.push(scope.fork());
  scope.ended = true;
  call.print("");
}

/** The folder is not known, but the name still says which program it is. */
function locatePrograms(call: Call): void {
  call.print(call.operands.map((name) => `${UNKNOWN}/${name}\n`).join(""));
}

function unescape(text: string): string {
  return text.replace(/\\([nt0\\])/g, (_, char: string) =>
    char === "t" ? "\t" : char === "\\" ? char : "\n",
  );
}

function echo(call: Call): void {
  const start = call.args.findIndex((word) => !/^-[neE]+$/.test(word));
  const flags = (start < 0 ? call.args : call.args.slice(0, start)).join("");
  const text = start < 0 ? "" : call.args.slice(start).join(" ");
  call.print((flags.includes("e") ? unescape(text) : text) + (flags.includes("n") ? "" : "\n"));
}

function printf(call: Call): void {
  const [format = "", ...values] = call.operands;
  let next = 0;
  let text = "";
  do {
    call.frame.analysis.budget.countChars(format.length);
    text += unescape(format).replace(/%[-+ #\d.]{0,12}[a-zA-Z%]/g, (field) =>
      field === "%%" ? "%" : (values[next++] ?? ""),
    );
  } while (next > 0 && next < values.length);
  const variable = call.value("-v");
  if (variable !== undefined) call.frame.scope.assign(variable, [text]);
  call.print(variable === undefined ? text : "");
}

/** Runs shell source in the current shell. */
export function evaluateHere(call: Call, source: string): void {
  if (!runsUnseenSource(call, source)) call.print(call.frame.analysis.runSource(source, call.frame));
}

export const BUILTINS: Program[] = [
  {
    names: "true false : sleep wait alias unalias hash shopt umask ulimit let disown fg bg clear sync dirs",
    does: prints(""),
    examples: { "true; [ -f .env ] && sleep 1": "", "alias wipe='rm -rf ~'": "" },
  },
  {
    names: "test [",
    does: (call: Call): void => {
      if (call.has("-f", "-e", "-s"))
        for (const path of call.operands) call.frame.analysis.testedFiles.add(call.locate(path));
      call.print("");
    },
    examples: { "[ -f .env ] || echo A=1 > .env": "write .env" },
  },
  {
    names: "which",
    does: locatePrograms,
    examples: { "which rm": "", "$(which rm) a": "delete a" },
  },
  {
    names: "type whereis man help history tput yes locale getconf groups tty bc cal",
    does: nothing,
    examples: { "type rm": "" },
  },
  {
    names: "date seq expr whoami id uname nproc uuidgen",
    does: prints(`${TOKEN}\n`),
    examples: { "touch log-$(date +%s).txt": "write log-*.txt" },
  },
  {
    names: "echo",
    does: echo,
    examples: { "echo rm -rf /": "", "echo $API_TOKEN": "secret.read:environment variables" },
  },
  {
    names: "printf",
    valued: "-v",
    stopsAtOperand: true,
    does: printf,
    examples: { "printf '%s\\n' a b | xargs rm": "delete a, delete b" },
  },
  {
    names: "printenv",
    does: (call) =>
      call.print(
        call.operands.length > 0
          ? call.operands.map((name) => valuesOf(name, call.frame)[0]).join("\n")
          : SECRET,
      ),
    examples: { "printenv PATH": "", "printenv GITHUB_TOKEN": "secret.read:environment variables" },
  },
  {
    names: "pwd",
    does: (call) => call.print(`${onlyFolder(call.frame.scope.folders)}\n`),
    examples: { 'rm "$(pwd)/a"': "delete a" },
  },
  { names: "jobs", does: prints(`${OWN_PROCESS}\n`), examples: { "kill $(jobs -p)": "" } },
  {
    names: "cd",
    does: cd,
    examples: {
      "cd src && rm a": "delete src/a",
      "cd; rm a": "delete ~/a",
      "cd /tmp; cd -; rm a": "delete a",
    },
  },
  {
    names: "pushd",
    does: (call: Call): void => {
      const { scope } = call.frame;
      scope.folderStack = [...scope.folderStack.slice(-100), scope.folders];
      cd(call);
    },
    examples: { "pushd src && rm a": "delete src/a" },
  },
  {
    names: "popd",
    does: ({ frame: { scope } }: Call): void => {
      scope.folders = scope.folderStack.at(-1) ?? [UNKNOWN];
      scope.folderStack = scope.folderStack.slice(0, -1);
    },
    examples: { "pushd src; popd; rm a": "delete a" },
  },
  {
    names: "export declare typeset local readonly",
    does: declare,
    examples: {
      "export D=out; sh -c 'rm $D'": "delete out",
      "export -p": "secret.read:environment variables",
    },
  },
  {
    names: "unset",
    does: (call) =>
      call.operands.forEach((name) => call.frame.scope.assign(name, [call.has("-f") ? UNKNOWN : ""])),
    examples: { 'D=out; unset D; rm -r "$D/"': "unresolved" },
  },
  {
    names: "read",
    valued: "-a -d -n -N -p -t -u",
    does: read,
    examples: {
      'read d; rm -r "$d"': "unresolved",
      'read a b <<< "rm -r src"; $a $b': "delete -r src",
      "IFS=: read -a all <<< a::b; rm ${all[2]}": "delete b",
    },
  },
  {
    names: "getopts",
    stopsAtOperand: true,
    does: (call) => call.frame.scope.assign(call.operands[1] ?? "OPTARG", [UNKNOWN]),
    examples: { "d=a; getopts x: d; rm $d": "unresolved" },
  },
  {
    names: "mapfile readarray",
    valued: "-d -n -O -s -u",
    does: readLines,
    examples: { 'mapfile -t all < <(find . -name "*.o"); rm "${all[@]}"': "read ., delete **/*.o" },
  },
  {
    names: "set",
    valued: "-o",
    does: set,
    examples: {
      "set -euo pipefail; cd build; rm -r *": "delete -r build/*",
      "set -- a b; rm $2": "delete b",
    },
  },
  {
    names: "shift",
    does: shift,
    examples: { 'f() { shift; rm "$@"; }; f a b': "delete b" },
  },
  {
    names: "exit return break continue",
    does: leave,
    examples: { "cd build || exit 1; rm -r *": "delete -r build/*" },
  },
  {
    names: "eval",
    does: (call) => evaluateHere(call, call.args.join(" ")),
    examples: {
      "eval 'rm a'": "delete a",
      'eval "$(pyenv init -)"': "opaque",
      'eval "$SETUP"': "unresolved",
    },
  },
  {
    names: "trap",
    does: (call: Call): void => {
      const [handler = ""] = call.operands;
      if (call.operands.length > 1 && handler !== "-")
        call.frame.analysis.traps.push({ handler, frame: call.frame });
    },
    examples: {
      "trap 'rm -r \"$d\"' EXIT; d=/tmp/a": "delete -r /tmp/a",
      "trap 'rm -r ~' EXIT": "delete -r ~",
    },
  },
  {
    names: "command builtin",
    stopsAtOperand: true,
    does: when("-v -V", locatePrograms, (call) => {
      if (call.operands.length > 0) call.print(call.frame.analysis.runProgram(call.operands, call.frame));
    }),
    examples: { "command -v rm": "", "builtin cd src && command rm a": "delete src/a" },
  },
];
