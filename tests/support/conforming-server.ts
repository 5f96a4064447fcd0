// An MCP server with the tools, prompts and resources that the conformance suite asks for by name.
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import * as mcp from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";

const BYTES = Buffer.from("not a real picture").toString("base64");
const text = (words) => ({ type: "text", text: words });
const image = { type: "image", data: BYTES, mimeType: "image/png" };
const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Inside." } });
const titled = ["north", "south"].map((value) => ({ const: value, title: value.toUpperCase() }));

const asking =
  (properties) =>
  async (_given, { sendRequest }) => {
    const params = { message: "Fill this in.", requestedSchema: { type: "object", properties } };
    return [
      text(JSON.stringify(await sendRequest({ method: "elicitation/create", params }, mcp.ResultSchema))),
    ];
  };

const telling = (method, paramsAt) => async (_given, extra) => {
  for (const step of [0, 50, 100]) {
    await extra.sendNotification({ method, params: paramsAt(step, extra._meta) });
    await sleep(20);
  }
  return [text("Finished.")];
};

/** Each gives its result's content. */
const TOOLS = {
  test_simple_text: () => [text("Plain.")],
  test_image_content: () => [image],
  test_audio_content: () => [{ type: "audio", data: BYTES, mimeType: "audio/wav" }],
  test_embedded_resource: () => [embedded("test://embedded-resource")],
  test_multiple_content_types: () => [text("Three kinds."), image, embedded("test://mixed")],
  test_error_handling: () => [text("It failed, as it should.")],
  test_tool_with_logging: telling("notifications/message", (step) => ({ level: "info", data: `At ${step}` })),
  test_tool_with_progress: telling("notifications/progress", (progress, { progressToken }) => ({
    progressToken,
    progress,
    total: 100,
  })),
  async test_sampling({ prompt }, { sendRequest }) {
    const params = { messages: [{ role: "user", content: text(prompt) }], maxTokens: 100 };
    return [(await sendRequest({ method: "sampling/createMessage", params }, mcp.ResultSchema)).content];
  },
  test_elicitation: asking({ username: { type: "string" }, email: { type: "string" } }),
  test_elicitation_sep1034_defaults: asking({
    name: { type: "string", default: "John Doe" },
    age: { type: "integer", default: 30 },
    score: { type: "number", default: 95.5 },
    status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
    verified: { type: "boolean", default: true },
  }),
  test_elicitation_sep1330_enums: asking({
    untitledSingle: { type: "string", enum: ["north", "south"] },
    titledSingle: { type: "string", oneOf: titled },
    legacyEnum: { type: "string", enum: ["north", "south"], enumNames: ["North", "South"] },
    untitledMulti: { type: "array", items: { type: "string", enum: ["north", "south"] } },
    titledMulti: { type: "array", items: { anyOf: titled } },
  }),
};

const PROMPTS = {
  test_simple_prompt: () => text("Say hello."),
  test_prompt_with_arguments: ({ arg1, arg2 }) => text(`Compare ${arg1} with ${arg2}.`),
  test_prompt_with_embedded_resource: ({ resourceUri }) => embedded(resourceUri),
  test_prompt_with_image: () => image,
};

const listOf = (table, more = {}) =>
  Object.keys(table).map((name) => ({ name, description: `For the scenario of ${name}.`, ...more }));

const HANDLERS = [
  [mcp.ListToolsRequestSchema, () => ({ tools: listOf(TOOLS, { inputSchema: { type: "object" } }) })],
  [
    mcp.CallToolRequestSchema,
    async ({ params }, extra) => ({
      content: await TOOLS[params.name](params.arguments, extra),
      isError: params.name === "test_error_handling",
    }),
  ],
  [mcp.ListPromptsRequestSchema, () => ({ prompts: listOf(PROMPTS) })],
  [
    mcp.GetPromptRequestSchema,
    ({ params }) => ({ messages: [{ role: "user", content: PROMPTS[params.name](params.arguments) }] }),
  ],
  [
    mcp.ListResourcesRequestSchema,
    () => ({ resources: listOf({ words: 1 }, { uri: "test://static-text" }) }),
  ],
  [
    mcp.ReadResourceRequestSchema,
    ({ params: { uri } }) => ({
      contents: [
        uri.endsWith("binary")
          ? { uri, mimeType: "image/png", blob: BYTES }
          : { uri, mimeType: "text/plain", text: `The text of ${uri}` },
      ],
    }),
  ],
  [mcp.SubscribeRequestSchema, () => ({})],
  [mcp.UnsubscribeRequestSchema, () => ({})],
  [mcp.CompleteRequestSchema, () => ({ completion: { values: [] } })],
];

async function openSession(sessions) {
  const capabilities = {
    tools: {},
    prompts: {},
    resources: { subscribe: true },
    logging: {},
    completions: {},
  };
  const server = new Server({ name: "conforming", version: "1.0.0" }, { capabilities });
  for (const [schema, handler] of HANDLERS) server.setRequestHandler(schema, handler);
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: () => crypto.randomUUID(),
    onsessioninitialized: (id) => void sessions.set(id, transport),
  });
  await server.connect(transport);
  return transport;
}

/** Serves a request listener on loopback until the test ends, and gives its MCP address. */
export async function serveMcp(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

/** It does not check `Host` or `Origin`, so passing the DNS-rebinding check is the firewall's own doing. */
export function startConformingServer() {
  const sessions = new Map();
  return serveMcp(async (request, response) => {
    const transport = sessions.get(request.headers["mcp-session-id"]) ?? (await openSession(sessions));
    await transport.handleRequest(request, response);
  });
}
