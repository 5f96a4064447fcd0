import type { Place } from "../effect";
import { isOnWindows } from "../windows-paths";

const QUOTED = /@'[^]*?(?:\n'@|$)|@"[^]*?(?:\n"@|$)|'[^']*'?|"[^"]*"?/g;
const VERB =
  "Get|Set|New|Remove|Copy|Move|Rename|Test|Select|Where|ForEach|Sort|Measure|Write|Out|Invoke|Start|Stop|Restart|Clear|Add|Format|Join|Split|Resolve|Push|Pop|Import|Export|Expand|Compress|ConvertTo|ConvertFrom";
const OPENING = String.raw`(?:${VERB})-[A-Z][A-Za-z]+(?![\w./-])|\$[\w:]{1,80} {0,8}\+?=|\$env:|\[[\w.]{1,80}\]::|foreach ?\(\$`;
const OPENS_AS_POWERSHELL = new RegExp(String.raw`^\s*\(?(?:${OPENING})`);
const HAS_POWERSHELL = new RegExp(
  String.raw`(?:^|[;|&({\n]) {0,20}(?:${OPENING}|& "|try ?\{|(?:irm|iwr|iex|gci|rd|rmdir|del|erase|dir|robocopy|xcopy) )|\$env:|\$null\b| -(?:Recurse|Force)\b`,
  "i",
);
const BACKSLASH_PATH = /[\w.:%]\\[\w.*$]|\b[a-z]:\\/i;
const BOURNE = /<<|\/dev\/null|(?:^|[;&\n]) {0,20}(?:then|fi|done|esac|export|source)(?![\w-])/;
const CMD = /%[a-z_]\w{1,40}%|\bcd \/d |\bif (?:not )?exist |> ?nul\b| & /i;

export type Dialect = "powershell" | "cmd";

/** The Windows shell that a command is plainly written for. Away from Windows it must open as PowerShell. */
export function dialectOf(command: string, place: Place): Dialect | undefined {
  const opens = OPENS_AS_POWERSHELL.test(command);
  if (!opens && !isOnWindows(place)) return undefined;
  const bare = command.replace(QUOTED, '""');
  if (BOURNE.test(bare)) return undefined;
  if (opens || (command.includes("$env:") && !/\b(?:pwsh|powershell)\b/i.test(bare))) return "powershell";
  if (!HAS_POWERSHELL.test(bare) && !BACKSLASH_PATH.test(bare)) return undefined;
  return CMD.test(command) && !/[${]/.test(bare) ? "cmd" : "powershell";
}
