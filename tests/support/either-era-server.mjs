// A small MCP server for both eras of the protocol. Run as a program, it speaks stdio.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const said = (text) => ({ content: [{ type: "text", text }] });

export function createShop() {
  const server = new McpServer({ name: "shop", version: "1.0.0" });
  const inputSchema = z.object({ id: z.number() });
  server.registerTool("get_order", { inputSchema }, ({ id }) => said(`Order ${id} is packed.`));
  server.registerTool("cancel_order", { inputSchema }, ({ id }) => said(`Order ${id} is cancelled.`));
  server.registerTool("get_crash", {}, () => process.exit(7));
  return server;
}

if (process.argv[1] === import.meta.filename) serveStdio(createShop);
