// OpenCode skips a plugin that fails to load, so this one imports only from Node and is installed as a copy.
// It hands each event to `remit hook opencode`, which does the work.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";

/** `remit connect` defines it above this code: the program and arguments that run `remit`. */
declare const REMIT_COMMAND: [string, ...string[]];

const TIMEOUT_SECONDS = 3600;

interface Context {
  directory: string;
  client: {
    session: { get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }> };
  };
}

/** A prompt has `message` and `parts`. A tool's result has `output`, or for an MCP tool, `content`. */
interface Output {
  message?: { id: string };
  parts?: { id?: string }[];
  output?: unknown;
  content?: unknown;
}

type Handler = (input: { sessionID: string }, output: Output) => Promise<void>;

interface Handlers {
  config(config: { mcp?: object }): Promise<void>;
  event(input: { event: { type: string; properties?: { info?: { id?: string } } } }): Promise<void>;
  "chat.message": Handler;
  "tool.execute.before": Handler;
  "tool.execute.after": Handler;
}

/** Gives what the hook printed. Rejects, with what it said, unless it ends without objection. */
function runHook(event: string, payload: object): Promise<string> {
  const [program, ...start] = REMIT_COMMAND;
  return new Promise((resolve, reject) => {
    const hook = spawn(program, [...start, "hook", "opencode", event], {
      stdio: ["pipe", "pipe", "pipe"],
      timeout: TIMEOUT_SECONDS * 1000,
    });
    const failed = (): void =>
      reject(new Error(said.trim() || "Remit's hook could not run. Ask the user to run `remit doctor`."));
    let said = "";
    let printed = "";
    hook.stdout.setEncoding("utf8").on("data", (text: string) => (printed += text));
    hook.stderr.setEncoding("utf8").on("data", (text: string) => (said += text));
    hook.on("error", failed).on("close", (status) => (status === 0 ? resolve(printed) : failed()));
    hook.stdin.on("error", () => undefined).end(JSON.stringify(payload));
  });
}

/** The way to have the model read a text along with this output, if there is one. */
function contextOf(sessionID: string, output: Output): ((text: string) => unknown) | undefined {
  const { message, parts, content } = output;
  if (message && parts) {
    // Parts are ordered by id, and this one goes last.
    const id = `${parts.at(-1)?.id ?? "prt_"}${randomBytes(4).toString("hex")}`;
    const part = { id, sessionID, messageID: message.id, type: "text", synthetic: true };
    return (text) => parts.push(Object.assign(part, { text }));
  }
  if (Array.isArray(content)) return (text) => content.push({ type: "text", text });
  if (typeof output.output === "string")
    return (text) => (output.output = `${String(output.output)}\n\n${text}`);
  return undefined;
}

function addedContext(printed: string): string | undefined {
  try {
    return (JSON.parse(printed) as { additionalContext?: string }).additionalContext;
  } catch {
    return undefined;
  }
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
      const add = contextOf(input.sessionID, output);
      const payload = {
        cwd: directory,
        sessionId,
        mcpServers,
        input,
        output,
        takesContext: add !== undefined,
      };
      const text = addedContext(await runHook(event, payload));
      if (text) add?.(text);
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
