import type { Command } from "commander";
import type { WrapFlags } from "./wrap";

export function addMcpCommands(program: Command): void {
  program
    .command("mcp")
    .description("the MCP firewall")
    .command("wrap")
    .description("start a stdio MCP server, and have each of its tool calls judged")
    .usage("--name NAME [options] -- COMMAND…")
    .argument("<command...>", "the server's program and its arguments")
    .requiredOption("--name <name>", "what rules and the panel call the server; use the client's name for it")
    .option(
      "--intent <id>",
      "judge calls under this intent (default: the hooks', or one with the bare profile)",
    )
    .option("--client <name>", "use the key that `remit connect` saved for this client (default: REMIT_KEY)")
    .option("--workspace <folder>", "where the agent works, if no intent says (default: this folder)")
    .action(async (command: string[], flags: WrapFlags) => {
      process.exitCode = await (await import("./wrap")).wrap(command, flags);
    });
}
