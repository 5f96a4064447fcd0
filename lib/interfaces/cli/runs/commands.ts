import { Option, type Command } from "commander";
import { paged, runs } from "../everyday/commands";

const verbs = () => import("./verbs");
const files = () => import("./files");

const RUN = ["<run>", "its id, or an intent's ref"] as const;

/** `remit runs`: lists, compares, judges again, exports and imports. None of it runs anything. */
export function addRunsCommands(program: Command): void {
  const group = program.command("runs").description("list, compare, judge again, export and import runs");
  const onOne = (name: string, description: string): Command =>
    group
      .command(name)
      .description(description)
      .argument(...RUN);

  runs(
    paged(
      group.command("list").description("list intents, and reported and imported runs, newest first"),
    ).addOption(new Option("--origin <origin>", "only these").choices(["judged", "reported", "imported"])),
    async () => (await verbs()).list,
  );
  runs(
    paged(onOne("compare", "line two runs up, from where they first part").argument("<other>", RUN[1])),
    async () => (await verbs()).compare,
  );
  runs(
    onOne("judge", "judge an intent's actions again (default: under the world model in force)")
      .addOption(
        new Option("--under <name>", "a version, a snapshot, or a change request's ref").conflicts(
          "worldModel",
        ),
      )
      .option("--world-model <file>", "a draft, or - for standard input"),
    async () => (await verbs()).judge,
  );
  onOne("export", "write a run to standard output")
    .addOption(
      new Option("--format <format>", "jsonl imports again, and check is for `remit check`")
        .choices(["jsonl", "otlp", "check"])
        .default("jsonl"),
    )
    .action(async (run: string, { format }: { format: string }) => (await files()).exportRun(run, format));
  runs(
    group
      .command("import")
      .description("import a run, to look at")
      .argument("<file>", "an export in the jsonl format, perhaps gzipped, or - for standard input"),
    async () => (await files()).importRun,
  );
  runs(onOne("delete", "delete an imported run"), async () => (await verbs()).remove);
}
