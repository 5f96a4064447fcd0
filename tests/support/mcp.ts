import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { onTestFinished } from "vitest";
import { Relay } from "@/lib/interfaces/mcp/stdio/relay";
import { remoteGuard } from "@/lib/interfaces/mcp/stdio/remote-guard";
import { eventually } from "./eventually";

export const NEW_ERA = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

export const tool = (name, properties = {}, more = {}) => ({
  name,
  description: `The ${name} tool.`,
  inputSchema: { type: "object", properties },
  ...more,
});

export const TOOLS = [
  tool("get_weather", { city: { type: "string" } }),
  tool("send_invoice", { amount: { type: "number" } }),
  tool("write_file", { path: { type: "string" }, content: { type: "string" } }),
];

export const rpc = (members) => ({ jsonrpc: "2.0", ...members });
export const said = (text, more = {}) => ({ content: [{ type: "text", text }], ...more });
export const textOf = (answer) => answer.result.content.map(({ text }) => text).join("\n");

export const waitingApproval = ({ admin }) =>
  eventually(async () => {
    const [approval] = (await admin.ok.get("/approvals?status=pending")).items;
    if (!approval) throw new Error("Nothing waits for approval");
    return approval;
  });

export const actionsOf = async ({ admin }) => {
  const intents = (await admin.ok.get("/intents")).items;
  const pages = await Promise.all(intents.map(({ id }) => admin.ok.get(`/intents/${id}/actions`)));
  return pages.flatMap(({ items }) => items).sort((one, other) => one.id.localeCompare(other.id));
};

function peer(from, to, onMessage = () => {}) {
  const [lines, messages] = [[], []];
  createInterface({ input: from }).on("line", (line) => {
    lines.push(line);
    messages.push(JSON.parse(line));
    onMessage(messages.at(-1));
  });
  return {
    lines,
    messages,
    write: (data) => to.write(data),
    send: (members) => to.write(`${JSON.stringify(rpc(members))}\n`),
    next: (matches) =>
      eventually(() => {
        const found = messages.find(matches);
        if (!found) throw new Error(`No such message among:\n${lines.join("\n").slice(0, 2000)}`);
        return found;
      }),
  };
}

/**
 * The stdio firewall, with the test at both ends. Its server lists `server.tools`, and answers each call with
 * `server.onCall`'s result, if that gives one.
 */
export function wrapInProcess(remit, { agent = remit.agent, tools = TOOLS, ...settings } = {}) {
  const [fromClient, toClient, fromServer, toServer] = Array.from({ length: 4 }, () => new PassThrough());
  const warnings = [];
  const post = {
    server: "shop",
    transport: "stdio",
    guard: remoteGuard(undefined, { url: remit.url, key: agent.secret }),
    sessionId: crypto.randomUUID(),
    workspaces: [remit.workspace],
    warn: (message) => warnings.push(message),
    ...settings,
  };
  const relay = new Relay(post, { from: fromClient, to: toClient }, { from: fromServer, to: toServer });
  onTestFinished(() => relay.close("The test is over."));

  const server = Object.assign(
    peer(toServer, fromServer, (message) => {
      const handler = { "tools/list": server.onList, "tools/call": server.onCall }[message.method];
      const result = handler?.(message);
      if (result) server.send({ id: message.id, result });
    }),
    {
      tools,
      onList: () => ({ tools: server.tools }),
      onCall: () => said("done"),
      calls: () => server.messages.filter(({ method }) => method === "tools/call"),
    },
  );

  let lastId = 0;
  const client = peer(toClient, fromClient);
  const answerTo = (id) => client.next((message) => message.id === id && !message.method);
  function request(method, params, id = ++lastId) {
    client.send({ id, method, params });
    return answerTo(id);
  }
  const call = (name, given = {}, more = {}) => request("tools/call", { name, arguments: given, ...more });
  return {
    relay,
    server,
    warnings,
    client: { ...client, request, call, answerTo, end: () => fromClient.end() },
  };
}
