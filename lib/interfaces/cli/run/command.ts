import type { Command } from "commander";
import { RemitClientError } from "../../sdk/client-error";
import type { RunFlags } from "./options";

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addRunCommand(program: Command): void {
  program
    .command("run")
    .description("start a whole agent inside the sandbox, under a new intent")
    .usage('--task "…" [options] -- AGENT…')
    .argument("<agent...>", "the agent's program and its arguments")
    .requiredOption("--task <text>", "what the agent is to do")
    .option("--workspace <folder>", "where it works (default: this folder)")
    .option("--client <name>", "whose key and settings it uses (default: by the program's name)")
    .option(
      "--host <host>",
      "let it reach HOST or HOST:PORT, or with '*' any public site; repeatable",
      collect,
    )
    .option("--env <name>", "pass on the variable NAME, or set NAME=VALUE; repeatable", collect)
    .option("--read <path>", "let it read a file or folder; repeatable", collect)
    .action(async (argv: string[], flags: RunFlags) => {
      const [{ runWholeAgent }, { surroundings }, { ApiCallError }] = await Promise.all([
        import("./run"),
        import("../connect/surroundings"),
        import("../api-caller"),
      ]);
      process.exitCode = await runWholeAgent(argv, flags, surroundings()).catch((error: unknown) => {
        throw error instanceof RemitClientError ? new ApiCallError(error) : error;
      });
    });
}
