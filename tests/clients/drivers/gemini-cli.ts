import { addMcpServer, call } from "./calls";

const shortened = (name) => (name.length > 63 ? `${name.slice(0, 30)}...${name.slice(-30)}` : name);
const run = (prompt) => ["--model", "gemini-2.5-pro", "--prompt", prompt];

export const geminiCli = {
  package: "@google/gemini-cli",
  version: "0.72.0",
  program: "gemini",
  settings: () => ({
    ".gemini/settings.json": JSON.stringify({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    }),
  }),
  env: (modelUrl) => ({
    GOOGLE_GEMINI_BASE_URL: modelUrl,
    GEMINI_API_KEY: "unused",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  }),
  args: (prompt) => [...run(prompt), "--approval-mode", "yolo"],
  workArgs: ["--model", "gemini-2.5-pro"],
  mcp: {
    own: ".gemini/settings.json",
    shared: ".gemini/settings.json",
    add: addMcpServer,
    call: (server, tool, input) => call(shortened(`mcp_${server}_${tool}`), input),
  },
  tools: {
    shell: (command) => call("run_shell_command", { command }),
    read: (file_path) => call("read_file", { file_path }),
    search: (dir_path, pattern) => call("grep_search", { pattern, dir_path }),
    write: (file_path, line) => call("write_file", { file_path, content: `${line}\n` }),
    edit: (file_path, old_string, new_string) =>
      call("replace", { file_path, old_string, new_string, instruction: "Replace the line" }),
    delegate: (prompt) => [call("invoke_agent", { agent_name: "generalist", prompt })],
    finishSubtask: [call("complete_task", { result: { response: "Done." } })],
  },
};
