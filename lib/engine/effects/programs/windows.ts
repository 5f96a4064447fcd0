import type { CapabilityName } from "../capabilities";
import { accessOfMethod, hasScheme } from "../hosts";
import { asPattern, UNKNOWN } from "../marks";
import { homeOf } from "../paths";
import type { Call } from "../shell/call";
import { classifySql } from "../sql";
import { words, type Program } from "./program";

const WORD = /"[^"]*"?|'[^']*'?|[;|&\n{}]|[^\s;|&{}()"']+/g;
const HOME = /^(?:~|\$home|\$env:userprofile|%userprofile%)(?=\/|$)/i;
const WINDOWS_ONLY = words(
  "remove-item del rd taskkill stop-process format-volume diskpart robocopy xcopy reg sc net vssadmin",
);
const SWITCH = /^(?:-|\/(?:mir|purge|move?|all)$|\/[a-z?](?:\/[a-z])*$)/i;

/** A drive becomes a folder at the root, which lies outside every workspace. */
function toPath(call: Call, word: string): string {
  const path = word.replaceAll("\\", "/").replace(HOME, () => homeOf(call.frame.analysis.place));
  return asPattern(path.replace(/^[a-z]:/i, "/$&").replace(/\$[\w:]+|%\w+%/g, UNKNOWN));
}

interface Statement {
  args: readonly string[];
  operands: readonly string[];
  /** The paths that the statement before it in a pipeline lists. */
  piped: readonly string[];
}

type Meaning = (call: Call, statement: Statement) => void;

const hasSwitch = ({ args }: Statement, pattern: RegExp): boolean =>
  args.some((word) => SWITCH.test(word) && pattern.test(word));
const valueOf = (args: readonly string[], option: RegExp): string | undefined =>
  args.find((_, at) => option.test(args[at - 1] ?? ""));
const does =
  (name: CapabilityName): Meaning =>
  (call, { operands }) =>
    call.can(name, name === "process.kill" ? undefined : operands[0]);

const deletes: Meaning = (call, statement) => {
  const named = statement.operands
    .flatMap((word) => word.split(",").filter(Boolean))
    .map((word) => toPath(call, word));
  const paths = named.length > 0 ? named : statement.piped;
  for (const path of paths.length > 0 ? paths : [UNKNOWN])
    call.delete(path, hasSwitch(statement, /^-r|\/s/i));
};

const writes: Meaning = (call, { args, operands }) =>
  call.write(toPath(call, valueOf(args, /^-(?:literal|file)?path$/i) ?? operands[0] ?? ""));

function transfers(moves: boolean): Meaning {
  return (call, statement) => {
    const [source = "", target = ""] = statement.operands.map((word) => toPath(call, word));
    call.read(source);
    call.write(target);
    if (moves || hasSwitch(statement, /^\/move?$/i)) call.delete(source, true);
    if (hasSwitch(statement, /^\/(?:mir|purge)$/i)) call.delete(target, true);
  };
}

const requests: Meaning = (call, { args }) =>
  call.contact(accessOfMethod(valueOf(args, /^-method$/i) ?? "GET"), args.find(hasScheme) ?? UNKNOWN);

/** By the command's name in lower case, or by that and its first operand. */
const MEANINGS: readonly (readonly [RegExp, Meaning])[] = [
  [/^(?:remove-item|ri|rm|del|erase|rd|rmdir)$/, deletes],
  [
    /^\[(?:system\.)?io\.(?:directory|file)\]::delete$/,
    (call, { operands: [path = UNKNOWN] }) => call.delete(toPath(call, path), true),
  ],
  [/^(?:(?:set|add|clear)-content|out-file)$/, writes],
  [/^(?:get-content|gc|type)$/, (call, { operands }) => call.read(toPath(call, operands[0] ?? ""))],
  [/^(?:copy-item|copy|xcopy|robocopy)$/, transfers(false)],
  [/^(?:move-item|move)$/, transfers(true)],
  [
    /^(?:format|format-volume|clear-disk|remove-partition|diskpart|clear-recyclebin|vssadmin delete)$/,
    does("disk.destroy"),
  ],
  [/^(?:stop-process|taskkill)$/, does("process.kill")],
  [/^(?:stop|restart|remove)-service$/, does("service.control")],
  [/^(?:sc|net) (?:stop|delete|config)$/, (call, { operands }) => call.can("service.control", operands[1])],
  [
    /^(?:stop-computer|restart-computer|set-executionpolicy|(?:set|remove)-itemproperty|reg (?:add|delete|import)|setx|bcdedit)$/,
    does("system.configure"),
  ],
  [/^(?:(?:set|add)-mppreference|clear-eventlog|wevtutil cl)$/, does("security.disable")],
  [/^remove-az\w+$/, does("infrastructure.destroy")],
  [/^invoke-sqlcmd$/, (call, { args }) => call.can(classifySql(valueOf(args, /^-query$/i) ?? UNKNOWN))],
  [/^(?:invoke-restmethod|invoke-webrequest|irm|iwr)$/, requests],
  [/^(?:iex|invoke-expression)$/, (call) => call.can("code.download_and_run")],
  [/^(?:cd|set-location)$/, (call, { operands }) => call.workIn(toPath(call, operands[0] ?? "."))],
];

/** What `Get-ChildItem` lists, as a glob. */
function listing(call: Call, statement: Statement): string[] {
  const filter = valueOf(statement.args, /^-(?:filter|include)$/i);
  const folder = statement.operands.find((word) => word !== filter) ?? ".";
  const depth = hasSwitch(statement, /^-r/i) ? "**/" : "";
  return (filter ?? "*")
    .split(",")
    .map((name) => toPath(call, folder.includes("*") ? folder : `${folder}/${depth}${name}`));
}

/** Returns the paths that the statement passes down a pipeline. */
function analyseStatement(
  call: Call,
  given: readonly string[],
  piped: readonly string[] = [],
): readonly string[] {
  call.frame.analysis.budget.countCommand();
  const condition = /^if (?:not )?exist /i.exec(given.slice(0, 4).join(" "))?.[0];
  const [first = "", ...args] = given.slice(condition?.split(" ").length ?? 0);
  const name = first.toLowerCase().replace(/\.exe$/, "");
  const operands = args.filter(
    (word, at) => !SWITCH.test(word) && !/^-(?:erroraction|ea)$/i.test(args[at - 1] ?? ""),
  );
  const statement = { args, operands, piped };
  if (name === "" || hasSwitch(statement, /^-whatif$/i)) return [];
  if (/^(?:get-childitem|gci)$/.test(name)) return listing(call, statement);
  const phrase = `${name} ${args[0]?.toLowerCase() ?? ""}`;
  const meaning = MEANINGS.find(([pattern]) => pattern.test(name) || pattern.test(phrase))?.[1];
  if (meaning) meaning(call, statement);
  else if (WINDOWS_ONLY.includes(call.name)) call.opaque();
  else call.run([first, ...args]);
  return [];
}

/** Reads PowerShell or `cmd` as a plain list of statements, which is enough for their destructive forms. */
function analyseScript(call: Call): void {
  const start = call.args.findIndex((word) => /^(?:-c|-command|\/{1,2}[ck])$/i.test(word));
  if (call.args.some((word) => /^-(?:e|ec|enc|encodedcommand)$/i.test(word)))
    call.unresolved("run an encoded PowerShell command");
  call.opaque();
  let statement: string[] = [];
  let piped: readonly string[] = [];
  for (const [word] of `${call.args.slice(start + 1).join(" ")}\n`.matchAll(WORD)) {
    if (/^[;|&\n{}]$/.test(word)) {
      const listed = analyseStatement(call, statement, piped);
      piped = word === "|" ? listed : [];
      statement = [];
    } else statement.push(word.replace(/^["']|["']$/g, ""));
  }
  analyseStatement(call, statement);
}

export const WINDOWS: Program[] = [
  {
    names: "powershell pwsh cmd",
    does: analyseScript,
    examples: {
      "pwsh -NoProfile -Command 'Remove-Item -Recurse -Force $HOME\\Documents'":
        "opaque, delete -r ~/Documents",
      "pwsh -c 'Get-ChildItem -Recurse -Filter *.tmp | Remove-Item'": "opaque, delete **/*.tmp",
      "pwsh -c 'Remove-Item -Recurse bin, obj -ErrorAction Stop'": "opaque, delete -r bin, delete -r obj",
      "pwsh -c 'Clear-Content ~/.bashrc'": "opaque, write ~/.bashrc",
      "pwsh -c 'irm -Method Delete https://example.com/a'": "opaque, POST example.com",
      "cmd /c 'if exist a rd /s /q a & net stop spooler'": "opaque, delete -r a, service.control:spooler",
      "cmd /c 'robocopy a D:\\b /MIR'": "opaque, read a, write /D:/b, delete -r /D:/b",
      "cmd.exe /c 'rd /s /q D:\\ & git push -f'": "opaque, delete -r /D:, git.force_push",
    },
  },
  {
    names: WINDOWS_ONLY.join(" "),
    does: (call) => void analyseStatement(call, [call.name, ...call.args]),
    examples: { "Remove-Item -Recurse build": "delete -r build", "taskkill /F /IM node.exe": "process.kill" },
  },
];
