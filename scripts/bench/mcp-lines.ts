// Bare MCP clients, so that a figure is the proxy's and not an SDK's.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

/** One message at a time. A request resolves with its answer's text. */
export interface Line {
  send(message: { id?: number; method: string; params?: object }): Promise<string>;
  close(): Promise<unknown>;
}

const framed = (message: object): string => JSON.stringify({ jsonrpc: "2.0", ...message });

export function httpLine(url: string, more: OutgoingHttpHeaders = {}): Line {
  const agent = new Agent({ keepAlive: true });
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    ...more,
  };
  return {
    async send(message) {
      const sent = request(url, { method: "POST", agent, headers }).end(framed(message));
      const [answer] = (await once(sent, "response")) as [IncomingMessage];
      const session = answer.headers["mcp-session-id"];
      if (session) Object.assign(headers, { "mcp-session-id": session });
      return text(answer);
    },
    close: () => Promise.resolve(agent.destroy()),
  };
}

export function stdioLine(args: string[], env: object = {}): Line {
  const child = spawn(process.execPath, args, {
    env: env as NodeJS.ProcessEnv,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async send(message) {
      child.stdin.write(`${framed(message)}\n`);
      return message.id === undefined ? "" : String((await answers.next()).value);
    },
    close: () => (child.stdin.end(), exited),
  };
}

export async function openSession(line: Line): Promise<void> {
  const clientInfo = { name: "bench", version: "1.0.0" };
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo };
  await line.send({ id: 1, method: "initialize", params });
  await line.send({ method: "notifications/initialized" });
  await line.send({ id: 2, method: "tools/list" });
}
