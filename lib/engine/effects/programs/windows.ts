import { runWindowsCommand, runWindowsScript } from "../powershell/evaluate";
import type { Call } from "../shell/call";
import type { Program } from "./program";

function runScript(call: Call): void {
  const start = call.args.findIndex((word) => /^(?:-c|-command|-f|-file|\/{1,2}[ck])$/i.test(word));
  const options = start < 0 ? call.args : call.args.slice(0, start);
  if (options.some((word) => /^-(?:e|ec|enc|encodedcommand)$/i.test(word)))
    call.unresolved("run an encoded PowerShell command");
  call.opaque();
  const words = call.args.slice(
    start < 0
      ? Math.max(
          call.args.findIndex((word) => !word.startsWith("-")),
          0,
        )
      : start + 1,
  );
  if (call.name !== "cmd") return runWindowsScript(call, words.join(" "), "powershell");
  // The calling shell has taken the quotes off a path with spaces, and `cmd` gets them back.
  const quoted = words.map((word, at) => (at > 0 && word.includes(" ") ? `"${word}"` : word));
  runWindowsScript(call, quoted.join(" "), "cmd");
}

export const WINDOWS: Program[] = [
  {
    names: "powershell pwsh cmd",
    does: runScript,
    examples: {
      "pwsh -NoProfile -Command 'Remove-Item -Recurse -Force $HOME\\Documents'":
        "opaque, delete -r ~/Documents",
      "pwsh -c 'Get-ChildItem -Recurse -Filter *.tmp | Remove-Item'": "opaque, read ., delete **/*.tmp",
      "pwsh -c 'Remove-Item -Recurse bin, obj -ErrorAction Stop'": "opaque, delete -r bin, delete -r obj",
      "pwsh -c 'Clear-Content ~/.bashrc'": "opaque, write ~/.bashrc",
      "pwsh -c 'irm -Method Delete https://example.com/a'": "opaque, POST example.com",
      "cmd /c 'if exist a rd /s /q a & net stop spooler'": "opaque, delete -r a, service.control:spooler",
      "cmd /c 'robocopy a D:\\b /MIR'": "opaque, read a, write /d/b, delete -r /d/b",
      "cmd.exe /c 'rd /s /q D:\\ & git push -f'": "opaque, delete -r /d, git.force_push",
    },
  },
  {
    names:
      "remove-item del rd taskkill stop-process format-volume diskpart robocopy xcopy reg sc net vssadmin setx schtasks takeown bcdedit",
    does: runWindowsCommand,
    examples: { "Remove-Item -Recurse build": "delete -r build", "taskkill /F /IM node.exe": "process.kill" },
  },
];
