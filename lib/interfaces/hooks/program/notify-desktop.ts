const MAX_TEXT_CHARS = 240;

export interface Notice {
  title: string;
  /** It may hold an agent's words. */
  text: string;
  url: string;
}

const MAC_SCRIPT = [
  "on run argv",
  "display notification (item 2 of argv) with title (item 1 of argv)",
  "end run",
];

const WINDOWS_SCRIPT = [
  "Add-Type -AssemblyName System.Windows.Forms, System.Drawing",
  "$icon = New-Object System.Windows.Forms.NotifyIcon -Property @{Icon = [Drawing.SystemIcons]::Information; Visible = $true}",
  "$icon.ShowBalloonTip(10000, $env:NOTICE_TITLE, $env:NOTICE_BODY, 'Info'); Start-Sleep 10; $icon.Dispose()",
].join("; ");

/** One line with no control codes, and no address that a desktop would make a link of. */
function inert(text: string): string {
  // As a literal, this would be compiled at every hook's start.
  const unseen = new RegExp(String.raw`[\p{Cc}\p{Cf}\s]+`, "gu");
  const line = text.replace(unseen, " ").replaceAll("://", "[:]//");
  return line.length > MAX_TEXT_CHARS ? `${line.slice(0, MAX_TEXT_CHARS).toWellFormed()}…` : line;
}

/** The notice is only ever an argument or a variable, never part of a script. */
export function notificationCommand(
  platform: NodeJS.Platform,
  { title, text, url }: Notice,
): { program: string; args: string[]; env?: Record<string, string> } {
  const body = `${inert(text)}\n${url}`;
  if (platform === "darwin")
    return { program: "osascript", args: [...MAC_SCRIPT.flatMap((line) => ["-e", line]), title, body] };
  if (platform === "win32") {
    return {
      program: "powershell.exe",
      args: ["-NoProfile", "-Command", WINDOWS_SCRIPT],
      env: { NOTICE_TITLE: title, NOTICE_BODY: body },
    };
  }
  // notify-send reads backslash escapes in a body, and then the desktop reads markup.
  const escaped = body.replace(
    /[&<>\\]/g,
    (mark) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[mark] ?? "\\\\",
  );
  return { program: "notify-send", args: ["--app-name=Remit", "--", title, escaped] };
}

/** A machine without a desktop shows nothing, and the call waits all the same. */
export async function notifyDesktop(notice: Notice): Promise<void> {
  if (/^(?:off|0|false|no)$/i.test(process.env.REMIT_NOTIFY?.trim() ?? "")) return;
  const { program, args, env } = notificationCommand(process.platform, notice);
  const { spawn } = await import("node:child_process");
  try {
    const options = { stdio: "ignore", windowsHide: true, env: { ...process.env, ...env } } as const;
    spawn(program, args, options)
      .on("error", () => undefined)
      .unref();
  } catch {
    // The approval is in the panel whatever becomes of this.
  }
}
