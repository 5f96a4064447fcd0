import type { ClientName } from "../../hooks/clients";

interface Needs {
  program: string;
  /** Its own maker's model service. Any other provider is named with `--host`. */
  hosts: readonly string[];
  /** Those that say where its settings are. */
  variables: readonly string[];
  /** Below the home, besides its settings folder: where it keeps its state and its sign-in. */
  state?: readonly string[];
  /** Below the home: files that it rewrites, but that also say what it may do. It gets a copy to itself. */
  borrowed?: readonly string[];
}

export const CLIENT_NEEDS: Record<ClientName, Needs> = {
  "claude-code": {
    program: "claude",
    hosts: ["api.anthropic.com", "platform.claude.com"],
    variables: ["CLAUDE_CONFIG_DIR"],
    borrowed: [".claude.json"],
  },
  codex: {
    program: "codex",
    hosts: ["api.openai.com", "auth.openai.com", "chatgpt.com"],
    variables: ["CODEX_HOME"],
  },
  "gemini-cli": {
    program: "gemini",
    hosts: ["generativelanguage.googleapis.com", "cloudcode-pa.googleapis.com", "oauth2.googleapis.com"],
    variables: ["GEMINI_CLI_HOME"],
  },
  "copilot-cli": { program: "copilot", hosts: [], variables: ["COPILOT_HOME"] },
  cursor: { program: "cursor-agent", hosts: [], variables: [] },
  opencode: {
    program: "opencode",
    hosts: [],
    variables: ["XDG_CONFIG_HOME"],
    state: [".local/share/opencode"],
  },
};

/** In a client's settings folder: what connects it to Remit, and what says what it may do. */
export const CLIENT_RULES =
  /^(?:(?:settings(?:\.local)?|hooks|config|cli(?:-config)?|trustedFolders|opencode|scheduled_tasks|mcp(?:-config)?)\.jsonc?|config\.toml|hooks|rules|policies|plugins?)$/;
