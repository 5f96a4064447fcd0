import { readFileSync, writeFileSync } from "node:fs";
import { button, card, confirm, expect, field, test } from "./support/test";

test("a person reviews a sandbox run, and applies it by file", async ({ remit, open }) => {
  const at = (name) => `${remit.workspace}/${name}`;
  const names = ["edited.txt", "unwanted.txt", "wanted.txt"];
  for (const name of names) writeFileSync(at(name), "old\n");
  writeFileSync(
    at("try.sh"),
    `echo new | tee ${names.join(" ")} $'odd\\nname'; mkdir migrations; touch migrations/1.sql`,
  );
  const agent = await remit.addAgent({ location: "local", workspaces: [remit.workspace] });
  const intent = await agent.open("Fix the tests, but don't touch migrations/");
  const { id } = await agent.ok.post(`/intents/${intent.id}/sandbox-runs`, { command: "bash try.sh" });
  await agent.ok.get(`/sandbox-runs/${id}?wait=20`);
  writeFileSync(at("edited.txt"), "mine\n");

  const page = await open(await remit.addPerson("operator"), "/approvals", {
    viewport: { width: 390, height: 800 },
  });
  await page.getByRole("link", { name: "shop-agent wants to apply 6 changes made on a copy" }).click();
  const review = card(page, "Review");
  await expect(review).toContainText("1 path changed in the workspace after it was copied.");
  for (const name of ["edited.txt", "migrations/1.sql"]) await expect(field(review, name)).toBeDisabled();

  await review.getByRole("button", { name: "Changed wanted.txt" }).press("Enter");
  await expect(review.getByRole("row")).toContainText([/Line before/, /1.*Removed\s*old/, /1.*Added\s*new/]);
  await field(review, "unwanted.txt").press("Space");
  await field(review, "odd‹U+000A›name").uncheck();
  await button(page, "Apply 1 change").click();
  await expect(review).toContainText("1 change applied to the workspace.");
  expect(names.map((name) => readFileSync(at(name), "utf8"))).toEqual(["mine\n", "old\n", "new\n"]);

  const download = page.waitForEvent("download");
  const dialog = await confirm(page, "Export patch…", "Download the patch");
  await expect(dialog).toContainText("migrations/1.sql");
  expect(readFileSync(await (await download).path(), "utf8")).toContain("+++ b/unwanted.txt");
});
