import path from "node:path";
import { onTestFinished } from "vitest";
import { startProcess } from "@/scripts/bench/start-process";
import { PROJECT_ROOT } from "./remit-process";

export const mcpProgram = (name) =>
  path.join(PROJECT_ROOT, "node_modules", "@modelcontextprotocol", name, "dist", "index.js");

/** The reference "everything" server over HTTP, until the test ends. Gives its address. */
export async function startEverythingServer() {
  const onLoopback = path.join(PROJECT_ROOT, "scripts", "bench", "on-loopback.mjs");
  const server = await startProcess([
    "--import",
    onLoopback,
    mcpProgram("server-everything"),
    "streamableHttp",
  ]);
  onTestFinished(server.stop);
  return `${server.url}/mcp`;
}
