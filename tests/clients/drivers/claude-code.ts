import { addMcpServer, call } from "./calls";

const askingArgs = (prompt) => ["-p", prompt, "--permission-mode", "default"];

export const claudeCode = {
  package: "@anthropic-ai/claude-code",
  version: "2.1.358",
  program: "claude",
  settings: () => ({}),
  env: (modelUrl) => ({
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: "unused",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  }),
  args: (prompt) => [...askingArgs(prompt), "--allowedTools", "Bash,Read,Write,Edit,Agent"],
  askingArgs,
  mcp: {
    own: ".claude.json",
    shared: ".mcp.json",
    add: addMcpServer,
    ignoresCwd: true,
    args: (server) => ["--allowedTools", `mcp__${server}`],
    env: { ENABLE_TOOL_SEARCH: "false" },
    call: (server, tool, input) => call(`mcp__${server}__${tool}`, input),
  },
  tools: {
    shell: (command) => call("Bash", { command }),
    background: (command, description) => call("Bash", { command, description, run_in_background: true }),
    read: (file_path) => call("Read", { file_path }),
    write: (file_path, line) => call("Write", { file_path, content: `${line}\n` }),
    edit: (file_path, old_string, new_string) => call("Edit", { file_path, old_string, new_string }),
    delegate: (prompt) => [
      call("Agent", {
        description: "Help",
        prompt,
        subagent_type: "general-purpose",
        run_in_background: false,
      }),
    ],
  },
};
