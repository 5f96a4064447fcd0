// Where each client reads its MCP servers from.
import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import type { ClientName } from "../../../hooks/clients";
import { withParents } from "../program-warnings";
import { clientFolder, managedPath, type Scope } from "../settings/client-layouts";
import { folderFrom, machinePath, type Surroundings } from "../surroundings";

export interface McpFile {
  file: string;
  /** A project's file is taken to be shared with a team. */
  scope: Scope | "project";
}

interface Places {
  /** Below the client's folder. */
  user: string[];
  elsewhere?: (here: Surroundings) => (string | undefined)[];
  /** Below this folder, and below its parents as far as `reach` says. */
  project: string[];
  reach: "folder" | "repository" | "root";
  /** From the folder of the machine-wide hook. */
  managed: string[];
}

const OPENCODE = ["opencode.json", "opencode.jsonc"];
const below = (folder: string | undefined, names: string[]): string[] =>
  folder === undefined ? [] : names.map((name) => path.join(folder, name));

const PLACES: Record<ClientName, Places> = {
  "claude-code": {
    user: [],
    elsewhere: (here) => [
      path.join(folderFrom(here, "CLAUDE_CONFIG_DIR") ?? here.home, ".claude.json"),
      path.join(here.home, ".mcp.json"),
    ],
    project: [".mcp.json"],
    reach: "root",
    managed: ["managed-mcp.json"],
  },
  codex: {
    user: ["config.toml"],
    project: [".codex/config.toml"],
    reach: "repository",
    managed: ["config.toml", "managed_config.toml"],
  },
  "gemini-cli": {
    user: ["settings.json"],
    project: [".gemini/settings.json"],
    reach: "folder",
    managed: ["settings.json", "system-defaults.json"],
  },
  "copilot-cli": {
    user: ["mcp-config.json"],
    project: [".mcp.json", ".github/mcp.json"],
    reach: "repository",
    managed: [],
  },
  cursor: { user: ["mcp.json"], project: [".cursor/mcp.json"], reach: "repository", managed: [] },
  opencode: {
    user: ["config.json", ...OPENCODE],
    elsewhere: (here) => [
      ...below(path.join(here.home, ".opencode"), OPENCODE),
      ...below(folderFrom(here, "OPENCODE_CONFIG_DIR"), OPENCODE),
      folderFrom(here, "OPENCODE_CONFIG"),
    ],
    project: [...OPENCODE, ...below(".opencode", OPENCODE)],
    reach: "repository",
    managed: below("..", OPENCODE),
  },
};

function projectFolders(cwd: string, reach: Places["reach"]): string[] {
  const folders = withParents(cwd);
  if (reach === "root") return folders;
  const top = reach === "folder" ? 0 : folders.findIndex((folder) => existsSync(path.join(folder, ".git")));
  return folders.slice(0, Math.max(top, 0) + 1);
}

/** Those that exist, each once. In the home folder a project's file is the person's own, and counts as that. */
export function mcpFiles(here: Surroundings, client: ClientName): McpFile[] {
  const { user, elsewhere, project, reach, managed } = PLACES[client];
  const byScope: [McpFile["scope"], (string | undefined)[]][] = [
    ["managed", below(machinePath(here, path.dirname(managedPath(here, client))), managed)],
    ["user", [...below(clientFolder(here, client), user), ...(elsewhere?.(here) ?? [])]],
    ["project", projectFolders(here.cwd, reach).flatMap((folder) => below(folder, project))],
  ];
  const found = new Map<string, McpFile>();
  for (const [scope, files] of byScope) {
    for (const file of files) {
      if (file === undefined || !existsSync(file)) continue;
      const real = realpathSync(file);
      if (!found.has(real)) found.set(real, { file, scope });
    }
  }
  return [...found.values()];
}
