import path from "node:path";
import type { ClientName } from "../../../hooks/clients";
import { configFolder, folderFrom, machinePath, type Surroundings } from "../surroundings";

export type Scope = "user" | "managed";

interface Places {
  /** The client's folder for this person. */
  folder(here: Surroundings): string;
  /** Remit's hook goes here, below that folder. */
  file: string;
  /** Where a project may have hooks of its own, below the project's folder. */
  project: string[];
  managed: Record<Surroundings["platform"], string>;
}

/** What people put in a settings file, although JSON has no place for it. */
export type Liberty = "byte-order mark" | "comment" | "trailing comma";

/** How a client's settings spell a hook that is a command. */
export interface HookFormat {
  /** Whether each event lists groups of hooks, rather than hooks. */
  grouped: boolean;
  /** Whether the file must say `"version": 1`. */
  versioned?: boolean;
  /** What each hook starts with. */
  start: object;
  commandKey: string;
  timeoutKey: string;
  unitsPerSecond: number;
  /** Makes the client block a call whose hook fails or times out. */
  failClosed?: Record<string, unknown>;
  /** The most that the client gives a hook at the end of a conversation. */
  maxEndSeconds?: number;
  /** With any of these in the file, the client loads none of it. */
  rejects?: Liberty[];
}

const onBoth = (file: string): Places["managed"] => ({ linux: file, darwin: file });

const PLACES: Record<ClientName, Places> = {
  "claude-code": {
    folder: (here) => folderFrom(here, "CLAUDE_CONFIG_DIR") ?? path.join(here.home, ".claude"),
    file: "settings.json",
    project: [".claude/settings.local.json", ".claude/settings.json"],
    managed: {
      linux: "/etc/claude-code/managed-settings.json",
      darwin: "/Library/Application Support/ClaudeCode/managed-settings.json",
    },
  },
  codex: {
    folder: (here) => folderFrom(here, "CODEX_HOME") ?? path.join(here.home, ".codex"),
    file: "hooks.json",
    project: [".codex/hooks.json"],
    managed: onBoth("/etc/codex/hooks.json"),
  },
  "gemini-cli": {
    folder: (here) => path.join(folderFrom(here, "GEMINI_CLI_HOME") ?? here.home, ".gemini"),
    file: "settings.json",
    project: [".gemini/settings.json"],
    managed: {
      linux: "/etc/gemini-cli/settings.json",
      darwin: "/Library/Application Support/GeminiCli/settings.json",
    },
  },
  "copilot-cli": {
    folder: (here) => folderFrom(here, "COPILOT_HOME") ?? path.join(here.home, ".copilot"),
    file: "hooks/remit.json",
    project: [".github/copilot/settings.local.json", ".github/copilot/settings.json"],
    managed: onBoth("/etc/github-copilot/policy.d/remit.json"),
  },
  cursor: {
    folder: ({ home }) => path.join(home, ".cursor"),
    file: "hooks.json",
    project: [".cursor/hooks.json"],
    managed: { linux: "/etc/cursor/hooks.json", darwin: "/Library/Application Support/Cursor/hooks.json" },
  },
  opencode: {
    folder: (here) => path.join(configFolder(here), "opencode"),
    file: "plugins/remit.js",
    project: [".opencode/plugins/remit.js"],
    managed: {
      linux: "/etc/opencode/plugins/remit.js",
      darwin: "/Library/Application Support/opencode/plugins/remit.js",
    },
  },
};

const LIKE_CLAUDE = {
  grouped: true,
  start: { type: "command" },
  commandKey: "command",
  timeoutKey: "timeout",
  unitsPerSecond: 1,
};

/** OpenCode has a plugin instead. */
export type CommandClient = Exclude<ClientName, "opencode">;

export const FORMATS: Record<CommandClient, HookFormat> = {
  "claude-code": {
    ...LIKE_CLAUDE,
    failClosed: { onFailure: "block" },
    rejects: ["comment", "trailing comma"],
  },
  codex: {
    ...LIKE_CLAUDE,
    failClosed: { onFailure: "block" },
    maxEndSeconds: 3,
    rejects: ["byte-order mark", "comment", "trailing comma"],
  },
  "gemini-cli": {
    ...LIKE_CLAUDE,
    start: { name: "remit", type: "command" },
    unitsPerSecond: 1000,
    rejects: ["byte-order mark", "trailing comma"],
  },
  "copilot-cli": {
    ...LIKE_CLAUDE,
    grouped: false,
    versioned: true,
    commandKey: "bash",
    timeoutKey: "timeoutSec",
  },
  cursor: { ...LIKE_CLAUDE, grouped: false, versioned: true, start: {}, failClosed: { failClosed: true } },
};

export function clientFolder(here: Surroundings, client: ClientName): string {
  return PLACES[client].folder(here);
}

/** As the client knows it, which is without `--system-root`. */
export function managedPath({ platform }: Surroundings, client: ClientName): string {
  return PLACES[client].managed[platform];
}

export function hookFile(here: Surroundings, client: ClientName, scope: Scope): string {
  return scope === "managed"
    ? machinePath(here, managedPath(here, client))
    : path.join(clientFolder(here, client), PLACES[client].file);
}

/** The one that overrides the other comes first. */
export function projectFiles({ cwd }: Surroundings, client: ClientName): string[] {
  return PLACES[client].project.map((file) => path.join(cwd, file));
}
