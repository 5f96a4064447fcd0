import { asPattern, UNKNOWN } from "../marks";
import { homeOf } from "../paths";
import type { Call } from "../shell/call";
import type { Program } from "./program";

const WORD = /"[^"]*"?|'[^']*'?|[;|&\n{}]|[^\s;|&{}"']+/g;
const HOME = /^(?:~|\$home|\$env:userprofile|%userprofile%)(?=\/|$)/i;
const DELETES = /^(?:remove-item|ri|rm|del|erase|rd|rmdir)$/;
const SWITCH = /^(?:-|\/[a-z?](?:\/[a-z])*$)/i;

/** A drive becomes a folder at the root, which lies outside every workspace. */
function toPath(call: Call, word: string): string {
  const path = word.replaceAll("\\", "/").replace(HOME, () => homeOf(call.frame.analysis.place));
  return asPattern(path.replace(/^[a-z]:/i, "/$&").replace(/\$[\w:]+|%\w+%/g, UNKNOWN));
}

function analyseStatement(call: Call, [first = "", ...args]: readonly string[]): void {
  const name = first.toLowerCase();
  const operands = args.filter((word) => !SWITCH.test(word));
  if (args.some((word) => /^-whatif$/i.test(word))) return;
  if (DELETES.test(name)) {
    const recursive = args.some((word) => /^-r|^(?:\/[a-z])*\/s/i.test(word) && SWITCH.test(word));
    const paths = operands.filter((word) => !/^(?:silentlycontinue|stop|ignore)$/i.test(word));
    for (const path of paths.length > 0 ? paths : [UNKNOWN]) call.delete(toPath(call, path), recursive);
  } else if (/^(?:format|format-volume|clear-disk|remove-partition|diskpart)$/.test(name))
    call.can("disk.destroy", operands[0]);
  else if (/^(?:stop-process|taskkill)$/.test(name)) call.can("process.kill");
  else if (/^(?:stop|restart|remove)-service$/.test(name)) call.can("service.control", operands[0]);
  else if (/^(?:stop-computer|restart-computer|set-executionpolicy)$/.test(name))
    call.can("system.configure", name);
  else if (name === "iex" || name === "invoke-expression") call.can("code.download_and_run");
  else if (name === "cd" || name === "set-location") call.workIn(toPath(call, operands[0] ?? "."));
  else if (name !== "") call.run([first, ...args]);
}

/** Reads PowerShell or `cmd` as a plain list of statements, which is enough for their destructive forms. */
function analyseScript(call: Call): void {
  const start = call.args.findIndex((word) => /^(?:-c|-command|\/{1,2}[ck])$/i.test(word));
  if (call.args.some((word) => /^-(?:e|ec|enc|encodedcommand)$/i.test(word)))
    call.unresolved("run an encoded PowerShell command");
  call.opaque();
  let statement: string[] = [];
  for (const [word] of `${call.args.slice(start + 1).join(" ")}\n`.matchAll(WORD)) {
    if (/^[;|&\n{}]$/.test(word)) {
      analyseStatement(call, statement);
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
      "cmd.exe /c 'rd /s /q D:\\ & git push -f'": "opaque, delete -r /D:, git.force_push",
    },
  },
  {
    names: "remove-item del rd taskkill stop-process format-volume diskpart",
    does: (call) => analyseStatement(call, [call.name, ...call.args]),
    examples: { "Remove-Item -Recurse build": "delete -r build", "taskkill /F /IM node.exe": "process.kill" },
  },
];
