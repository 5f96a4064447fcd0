import { writeFileSync } from "node:fs";
import { expect } from "../../e2e/support/test";
import { succeeded, test } from "./support/test";

test("under `remit run`, the client is contained, and its hooks join the run's intent", async ({
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- Asking for the client connects it.
  client,
  driver,
  machine,
  model,
  records,
  tools,
}) => {
  const task = "Tidy up the notes. Don't touch migrations.";
  writeFileSync(machine.at("tidy.sh"), "echo tidy > notes.txt; rm migrations/001.sql; ls ..");
  const told = model.script(task, [tools.shell("rm -r migrations"), tools.shell("sh tidy.sh")]);
  const variables = [...Object.keys(driver.env(model.url)), "SHELL"].flatMap((name) => ["--env", name]);
  const flags = ["--task", task, "--host", model.url, ...variables];
  const run = machine.remit(["run", ...flags, "--", driver.program, ...driver.args(task)]);
  run.endInput();
  await succeeded(run);

  expect([machine.read("notes.txt"), machine.read("migrations/001.sql")]).toEqual(["tidy\n", "SELECT 1;\n"]);
  expect(told[1]).not.toContain("origin.git");
  const { status, actions } = await records.intent();
  expect([status, ...actions.map(({ decision }) => decision)]).toEqual([
    "completed",
    "allow",
    "deny",
    "allow",
  ]);
});
