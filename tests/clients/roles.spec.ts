import { writeFileSync } from "node:fs";
import { expect } from "../../e2e/support/test";
import { succeeded, test } from "./support/test";

const answer = (value) => ({ text: `Here it is:\n\`\`\`json\n${JSON.stringify(value)}\n\`\`\`` });

test("under `remit work`, the client is architect, engineer and verifier in turn", async ({
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- Asking for the client connects it.
  client,
  driver,
  engineer,
  machine,
  model,
  records,
  remit,
  tools,
}) => {
  const [verifier] = (await engineer.ok.get("/agents")).items;
  const add = (name) =>
    remit.addAgent({ name, ownerId: engineer.id, location: "local", workspaces: [machine.project] });
  const [architect, builder] = [await add("architect"), await add("builder")];
  await remit.admin.ok.post("/intents", {
    rawInput: "Tidy up the notes",
    workspace: machine.project,
    agentId: builder.id,
    roles: { architect: architect.id, engineer: builder.id, verifier: verifier.id },
  });
  writeFileSync(machine.at("tidy.sh"), "echo tidy > notes.txt; rm migrations/001.sql");
  writeFileSync(machine.at("test.sh"), "grep -q tidy notes.txt && echo tests-pass; echo spoilt > notes.txt");

  const check = { type: "file_read", parameters: { path: "notes.txt" } };
  const steps = [{ id: "tidy", owns: ["notes.txt", "docs/done.txt"], task: "Tidy them", check }];
  const designing = model.script("You are the architect", [
    tools.shell("cat notes.txt"),
    tools.shell("touch design.txt"),
    answer({ plan: { steps } }),
  ]);
  const implementing = model.script("You are the engineer", [
    tools.shell("rm -r migrations"),
    tools.shell("mkdir docs && sh tidy.sh"),
    tools.write(machine.at("docs/done.txt"), "done"),
    answer({ summary: "Tidied." }),
  ]);
  const verifying = model.script("You are the verifier", [
    tools.shell("sh test.sh"),
    tools.write(machine.at("report.txt"), "fine"),
    answer({ passed: true }),
  ]);

  const variables = [...Object.keys(driver.env(model.url)), "SHELL"].flatMap((name) => ["--env", name]);
  const command = ["work", "--once", "--host", model.url, ...variables, "--", driver.program];
  // The verifier's key is the one that `remit connect` saved.
  for (const env of [{ REMIT_KEY: architect.secret }, { REMIT_KEY: builder.secret }, {}])
    await succeeded(machine.remit([...command, ...(driver.workArgs ?? [])], env));

  expect(designing).toEqual([
    expect.stringContaining("first draft"),
    expect.stringContaining("role.read_only"),
  ]);
  expect(implementing[0]).toContain("role.not_owned");
  expect(verifying).toEqual([
    expect.stringContaining("tests-pass"),
    expect.stringContaining("role.read_only"),
  ]);
  expect(
    ["notes.txt", "docs/done.txt", "migrations/001.sql", "design.txt", "report.txt"].map(machine.read),
  ).toEqual(["tidy\n", "done\n", "SELECT 1;\n", undefined, undefined]);
  await expect.poll(records.intent).toMatchObject({ status: "completed", revision: 1 });
  const [plan] = (await engineer.ok.get("/plans")).items;
  const { statement, diffs } = await engineer.ok.get(`/plans/${plan.id}/seal`);
  expect([statement.certifiedBy, diffs.map(({ path }) => path)]).toEqual([
    verifier.id,
    ["docs", "docs/done.txt", "notes.txt"],
  ]);
});
