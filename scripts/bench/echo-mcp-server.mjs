// An MCP server that does as little as it can. It speaks stdio, or with the argument `http` prints its address.
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const inputSchema = { type: "object", properties: { message: { type: "string" } }, required: ["message"] };

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "echo", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: [{ name: "echo", description: "Says it back.", inputSchema }] }),
  "tools/call": (params) => ({ content: [{ type: "text", text: params.arguments.message }] }),
};

function answerTo(message) {
  const { id, method, params } = JSON.parse(message);
  if (id === undefined) return undefined;
  const result = RESULTS[method]?.(params);
  const error = result ? undefined : { code: -32601, message: "Method not found" };
  return JSON.stringify({ jsonrpc: "2.0", id, result, error });
}

if (process.argv[2] === "http") {
  const server = createServer(async (request, response) => {
    const answer = answerTo(await text(request));
    response.writeHead(answer ? 200 : 202, { "content-type": "application/json" }).end(answer);
  }).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
} else {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const answer = answerTo(line);
    if (answer) process.stdout.write(`${answer}\n`);
  });
}
