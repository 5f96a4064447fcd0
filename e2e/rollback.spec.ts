import { command, fileAction } from "../tests/support/actions";
import { readTree, writeFiles } from "../tests/support/tree";
import { block, button, card, confirm, expect, heading, steps, test } from "./support/test";

const SCRIPT = `
sed -i 's/Math.floor/Math.round/' src/total.ts
rm -r docs
echo "rewriting the totals with password=hunter2hunter2"
sleep 600`;

test("an operator watches a run, stops it, previews the rollback and confirms it", async ({
  remit,
  open,
}) => {
  const agent = await remit.addAgent({ location: "local", workspaces: [remit.workspace] });
  const [workspace] = agent.workspaces;
  writeFiles(workspace, {
    "src/total.ts": "Math.floor(cents);\n",
    "docs/totals.md": "# Totals\n",
    "notes.md": "",
    "tidy.sh": SCRIPT,
  });
  const intent = await agent.open("Fix the rounding error in the checkout total");
  const write = await agent.act(intent, fileAction("write", "src/round.ts"));
  const person = { "notes.md": "A person's note\n" };
  writeFiles(workspace, person);
  const expected = readTree(workspace);
  writeFiles(workspace, { "src/round.ts": "export {};\n" });
  await agent.ok.post(`/actions/${write.id}/result`, { ok: true });

  const page = await open(await remit.addPerson("operator"), `/intents/${intent.id}`);
  const running = agent.act(intent, command("sh tidy.sh", { execute: true }));
  const step = steps(page).filter({ hasText: "sh tidy.sh" });
  await step.getByRole("button", { name: /Running/ }).click();
  await expect(step).toContainText("rewriting the totals with password=[redacted]");
  await confirm(page, "Halt", "Halt the agent");
  expect((await running).result.ok).toBe(false);

  const changed = block(step, "What changed");
  await changed.getByRole("button", { name: /src\/total\.ts.*Attributed/ }).click();
  await expect(changed).toContainText("Math.round(cents);");

  await page.getByRole("link", { name: "Roll back…" }).click();
  const rows = card(page, "What the rollback will do").getByRole("listitem");
  await expect(rows).toHaveText([
    /docs\//,
    /docs\/totals\.md/,
    /notes\.md.*Observed/,
    /src\/round\.ts/,
    /src\/total\.ts/,
  ]);
  await button(page, "Leave out all observed").click();
  await expect(page.getByRole("checkbox", { name: "notes.md" })).not.toBeChecked();
  const stopped = readTree(workspace);
  expect(stopped).not.toHaveProperty("docs");
  await button(page, "Roll back now").click();

  await expect(heading(page)).toHaveText("Rolled back");
  await expect(page.getByText("verified by hash")).toBeVisible();
  await expect(card(page, "Left alone")).toContainText("notes.md");
  expect(readTree(workspace)).toEqual(expected);

  await page.getByRole("link", { name: "Undo this rollback…" }).click();
  await button(page, "Undo the rollback").click();
  await expect(heading(page)).toHaveText("Rollback undone");
  expect(readTree(workspace)).toEqual(stopped);
});
