import { byPatch, call } from "./calls";

/** Given a title, it does not ask the model for one. */
const args = (prompt) => ["run", "--title", "Test", prompt];

export const opencode = {
  package: "opencode-ai",
  version: "1.19.5",
  program: "opencode",
  settings: (modelUrl) => ({
    ".config/opencode/opencode.json": JSON.stringify({
      model: "scripted/plain",
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${modelUrl}/v1`, apiKey: "unused" },
          models: { plain: {}, "gpt-5.4": {} },
        },
      },
      agent: { asking: { mode: "primary", permission: { bash: "ask" } } },
    }),
  }),
  env: () => ({
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    npm_config_offline: "true",
  }),
  args,
  workArgs: ["--title", "Test"],
  attachingArgs: (prompt, file) => [...args(prompt), "--file", file],
  askingArgs: (prompt) => [...args(prompt), "--agent", "asking"],
  mcp: {
    own: ".config/opencode/opencode.json",
    shared: "opencode.json",
    add: (text, name, { command, args, env, cwd }) =>
      JSON.stringify({
        ...JSON.parse(text ?? "{}"),
        mcp: { [name]: { type: "local", command: [command, ...args], environment: env, cwd } },
      }),
    call: (server, tool, input) => call(`${server}_${tool}`, input),
  },
  tools: {
    shell: (command) => call("bash", { command }),
    read: (filePath) => call("read", { filePath }),
    search: (path, pattern) => call("grep", { pattern, path }),
    write: (filePath, line) => call("write", { filePath, content: `${line}\n` }),
    edit: (filePath, oldString, newString) => call("edit", { filePath, oldString, newString }),
    delegate: (prompt) => [call("task", { description: "Help", prompt, subagent_type: "general" })],
  },
  otherModel: {
    args: ["--model", "scripted/gpt-5.4"],
    tools: byPatch((patchText) => call("apply_patch", { patchText })),
  },
};
