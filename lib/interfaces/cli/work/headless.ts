import path from "node:path";

type Arguments = (own: readonly string[]) => string[];

/**
 * By program: how it reads a prompt from standard input, prints only its last message, and asks nobody. Remit's hooks
 * and sandbox take the place of its own questions. `own` are the caller's arguments.
 */
const HEADLESS = new Map<string, Arguments>([
  [
    "claude",
    (own) => [...own, "--print", "--allowedTools", "Bash,Read,Write,Edit,NotebookEdit,Glob,Grep,Agent"],
  ],
  // Its own sandbox cannot be built inside Remit's.
  ["codex", (own) => ["exec", "--sandbox", "danger-full-access", "--skip-git-repo-check", ...own, "-"]],
  ["gemini", (own) => [...own, "--approval-mode", "yolo", "--prompt", "Do as the text above says."]],
  ["copilot", (own) => [...own, "--allow-all-tools", "--silent"]],
  ["opencode", (own) => ["run", ...own]],
]);

/** Any other program is started as it was given. */
export function headless([program = "", ...own]: readonly string[]): string[] {
  return [program, ...(HEADLESS.get(path.basename(program))?.(own) ?? own)];
}
