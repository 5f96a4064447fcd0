import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import type { Payload } from "./read-payload";

/** Far more than Gemini CLI looks through, though it skips what git ignores. */
const MAX_FOLDERS = 2000;

function mayHold(root: string, name: string): boolean {
  const folders = [root];
  for (const folder of folders) {
    if (folders.length > MAX_FOLDERS) return true;
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.name === name) return true;
      if (entry.isDirectory() && entry.name !== ".git") folders.push(path.join(folder, entry.name));
    }
  }
  return false;
}

/**
 * Given a relative path that does not exist, Gemini CLI's `replace` edits a file of that name elsewhere in the
 * project. Only the hook can see the disk, so it says why such a call cannot be judged.
 */
export function doubtAboutPath({ tool_name: tool, tool_input: input, cwd }: Payload): string | undefined {
  const { file_path: file } = Object(input) as Payload;
  if (tool !== "replace" || typeof file !== "string" || typeof cwd !== "string") return undefined;
  if (path.isAbsolute(file) || !existsSync(cwd) || existsSync(path.join(cwd, file))) return undefined;
  if (!mayHold(cwd, path.basename(file))) return undefined;
  return "Remit cannot tell which file this call would change. Give its absolute path.";
}
