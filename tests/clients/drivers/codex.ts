import { appendFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { stringify } from "smol-toml";
import { byPatch, call } from "./calls";

/** Its default model writes JavaScript that calls the tools. */
const inCode = (tool, input) =>
  call("exec", `text(await tools.${tool}(${JSON.stringify(input)}))`, "functions");

/** Stores what Codex stores when a person trusts the hooks in its `/hooks` screen. */
async function trustHooks(machine) {
  const { child, kill } = machine.start(["app-server"], { stdin: "pipe" });
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "tests", version: "1" } } });
  for await (const line of createInterface(child.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send({ id: 2, method: "hooks/list", params: { cwds: [machine.project] } });
    if (id !== 2) continue;
    const entries = result.data[0].hooks.map(
      ({ key, currentHash }) => `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
    );
    appendFileSync(path.join(machine.home, ".codex", "config.toml"), entries.join(""));
    return kill();
  }
  throw new Error("Codex ended without listing its hooks.");
}

export const codex = {
  package: "@openai/codex",
  version: "0.177.3",
  program: "codex",
  settings: (modelUrl) => ({
    ".codex/config.toml": [
      'model_provider = "scripted"',
      "check_for_update_on_startup = false",
      "analytics.enabled = false",
      "features.plugins = false",
      "[model_providers.scripted]",
      'name = "Scripted"',
      `base_url = "${modelUrl}/v1"`,
      'wire_api = "responses"',
      "",
    ].join("\n"),
  }),
  env: () => ({}),
  args: (prompt) => ["exec", "--sandbox", "danger-full-access", prompt],
  trustHooks,
  mcp: {
    own: ".codex/config.toml",
    shared: ".codex/config.toml",
    add: (text, name, server) =>
      `${text ?? ""}\n${stringify({ mcp_servers: { [name]: { ...server, default_tools_approval_mode: "approve", required: true } } })}`,
    trustProject: ({ home, project }) =>
      appendFileSync(
        path.join(home, ".codex", "config.toml"),
        `\n${stringify({ projects: { [project]: { trust_level: "trusted" } } })}`,
      ),
    // The model is not sent these tools, and looks them up.
    list: call("exec", "text(ALL_TOOLS.map(({ name }) => name).join())", "functions"),
    call: (server, tool, input) => inCode(`mcp__${server.replaceAll("-", "_")}__${tool}`, input),
  },
  tools: {
    shell: (cmd) => inCode("exec_command", { cmd }),
    ...byPatch((patch) => inCode("apply_patch", patch)),
    delegate: (message) => [
      call("spawn_agent", { message, task_name: "helper", fork_turns: "none" }, "collaboration"),
      call("wait_agent", { timeout_ms: 60_000 }, "collaboration"),
    ],
  },
  otherModel: {
    args: ["--model", "gpt-5.5"],
    tools: {
      shell: (cmd) => call("exec_command", { cmd }),
      ...byPatch((patch) => call("apply_patch", patch)),
      delegate: (message) => [
        call("spawn_agent", { message }, "multi_agent_v1"),
        (told) => call("wait_agent", { targets: [JSON.parse(told.at(-1)).agent_id] }, "multi_agent_v1"),
      ],
    },
  },
};
