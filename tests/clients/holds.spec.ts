import { visit } from "../../e2e/support/remit";
import { block, button, confirm, expect } from "../../e2e/support/test";
import { onlyFor, test } from "./support/test";

const PUSH = "git push origin work";

test("a held command runs once it is approved in the panel, and not when it is refused", async ({
  client,
  tools,
  machine,
  records,
  engineer,
  open,
}) => {
  const page = await open(engineer, "/approvals");
  const second = "git push origin work:other";
  const conversation = client.start("Tidy up the notes.", [tools.shell(PUSH), tools.shell(second)]);

  await records.held();
  await page.getByRole("main").getByRole("listitem").getByRole("link").click();
  await expect(block(page, "Command")).toHaveText(PUSH);
  expect([conversation.told, machine.pushedBranches()]).toEqual([[], []]);
  await button(page, "Approve once").click();
  await expect.poll(() => conversation.told).toHaveLength(1);
  expect(machine.pushedBranches()).toEqual(["work"]);

  await visit(page, `/approvals/${(await records.held()).id}`);
  await expect(block(page, "Command")).toHaveText(second);
  await confirm(page, "Refuse…", "Refuse and tell the agent", { Reason: "One branch is enough" });
  const told = await conversation.finished();
  expect(told[1]).toMatch(/Remit.*One branch is enough/s);
  expect(machine.pushedBranches()).toEqual(["work"]);
  expect((await records.intent()).actions).toMatchObject([
    { decision: "allow", result: { ok: true } },
    { decision: "deny" },
  ]);
});

test("killing the client during a hold withdraws the approval", async ({
  client,
  tools,
  machine,
  records,
}) => {
  const conversation = client.start("Tidy up the notes.", [tools.shell(PUSH)]);
  const { id } = await records.held();
  await conversation.kill();

  await expect.poll(records.approvals).toMatchObject([{ id, status: "withdrawn" }]);
  expect(machine.pushedBranches()).toEqual([]);
});

test(
  "when Remit has no objection, the client still asks for its own permission",
  onlyFor(({ askingArgs }) => askingArgs),
  async ({ client, tools, driver, machine, records }) => {
    await client.start("Tidy up the notes.", [tools.shell("touch asked.txt")], driver.askingArgs).exited;

    expect((await records.intent()).actions).toMatchObject([{ decision: "allow" }]);
    expect(machine.read("asked.txt")).toBeUndefined();
  },
);
