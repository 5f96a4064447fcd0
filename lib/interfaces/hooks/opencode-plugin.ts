// OpenCode skips a plugin that fails to load, so this one imports only from Node and is installed as a copy.
// It hands each event to `remit hook opencode`, which does the work.
import { spawn } from "node:child_process";

/** `remit connect` defines it above this code: the program and arguments that run `remit`. */
declare const REMIT_COMMAND: [string, ...string[]];

const TIMEOUT_SECONDS = 3600;

interface Context {
  directory: string;
  client: {
    session: { get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }> };
  };
}

type Handler = (input: { sessionID: string }, output: object) => Promise<void>;

interface Handlers {
  config(config: { mcp?: object }): Promise<void>;
  event(input: { event: { type: string; properties?: { info?: { id?: string } } } }): Promise<void>;
  "chat.message": Handler;
  "tool.execute.before": Handler;
  "tool.execute.after": Handler;
}

/** Rejects, with what the hook said, unless it ends without objection. */
function runHook(event: string, payload: object): Promise<void> {
  const [program, ...start] = REMIT_COMMAND;
  return new Promise((resolve, reject) => {
    const hook = spawn(program, [...start, "hook", "opencode", event], {
      stdio: ["pipe", "ignore", "pipe"],
      timeout: TIMEOUT_SECONDS * 1000,
    });
    const failed = (): void =>
      reject(new Error(said.trim() || "Remit's hook could not run. Ask the user to run `remit doctor`."));
    let said = "";
    hook.stderr.setEncoding("utf8").on("data", (text: string) => (said += text));
    hook.on("error", failed).on("close", (status) => (status === 0 ? resolve() : failed()));
    hook.stdin.on("error", () => undefined).end(JSON.stringify(payload));
  });
}

export function Remit({ directory, client }: Context): Promise<Handlers> {
  const roots = new Map<string, string>();
  let mcpServers: string[] = [];

  /** A subagent has a session of its own, but works under its parent's intent. */
  async function rootOf(id: string): Promise<string> {
    const known = roots.get(id);
    if (known !== undefined) return known;
    const { data } = await client.session.get({ path: { id } });
    if (!data) throw new Error("Remit could not tell which conversation this belongs to. Try again.");
    const root = data.parentID === undefined ? id : await rootOf(data.parentID);
    roots.set(id, root);
    return root;
  }

  const forward =
    (event: string): Handler =>
    async (input, output) => {
      const sessionId = await rootOf(input.sessionID);
      await runHook(event, { cwd: directory, sessionId, mcpServers, input, output });
    };

  return Promise.resolve({
    config(config) {
      mcpServers = Object.keys(config.mcp ?? {});
      return Promise.resolve();
    },
    async event({ event }) {
      const sessionId = event.type === "session.deleted" ? event.properties?.info?.id : undefined;
      if (sessionId !== undefined) await runHook(event.type, { sessionId }).catch(() => undefined);
    },
    "chat.message": forward("chat.message"),
    "tool.execute.before": forward("tool.execute.before"),
    "tool.execute.after": forward("tool.execute.after"),
  });
}
