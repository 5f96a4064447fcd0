import path from "node:path";
import { folderOf } from "../support/install";
import { addMcpServer, byPatch, call } from "./calls";

const askingArgs = (prompt) => ["--prompt", prompt];

export const copilotCli = {
  package: "@github/copilot",
  version: "1.0.102",
  program: "copilot",
  settings: () => ({}),
  env: (modelUrl) => ({
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    COPILOT_PROVIDER_API_KEY: "unused",
    COPILOT_MODEL: "gpt-4.1",
    // It unpacks its own program here, which need not be done again for each test.
    XDG_CACHE_HOME: path.join(folderOf(copilotCli), "unpacked"),
  }),
  args: (prompt) => [...askingArgs(prompt), "--allow-all-tools"],
  askingArgs,
  mcp: {
    own: ".copilot/mcp-config.json",
    shared: ".github/mcp.json",
    add: (text, name, server) => addMcpServer(text, name, { ...server, tools: ["*"] }),
    env: { GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP: "true" },
    call: (server, tool, input) => call(`${server}-${tool}`.slice(0, 64), input),
  },
  tools: {
    shell: (command) => call("bash", { command, description: "Run it" }),
    background: (command, description) => call("bash", { command, description, mode: "async" }),
    read: (path) => call("view", { path }),
    search: (paths, pattern) => call("grep", { pattern, paths }),
    write: (path, line) => call("create", { path, file_text: `${line}\n` }),
    edit: (path, old_str, new_str) => call("edit", { path, old_str, new_str }),
    delegate: (prompt) => [
      call("task", { description: "Help", prompt, agent_type: "general-purpose", name: "helper" }),
    ],
  },
  otherModel: {
    env: { COPILOT_MODEL: "gpt-5.4", COPILOT_PROVIDER_WIRE_API: "responses" },
    tools: {
      search: (paths, pattern) => call("rg", { pattern, paths }),
      ...byPatch((patch) => call("apply_patch", patch)),
    },
  },
};
