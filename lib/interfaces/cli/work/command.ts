import type { Command } from "commander";
import { startsAgent } from "../run/command";

export function addWorkCommand(program: Command): void {
  startsAgent(
    program
      .command("work")
      .description("fill an agent's roles: start its CLI in the sandbox for each of its handoffs")
      .usage("[--once] [options] -- AGENT…")
      .option("--once", "end after one handoff, with 0 if it was answered")
      .option(
        "--workspace <folder>",
        "take only work within this folder (default: any in the agent's roots)",
      ),
    async () => (await import("./work")).work,
  );
}
