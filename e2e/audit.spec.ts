import { setScene } from "./support/scene";
import { button, expect, field, test } from "./support/test";

test("Verify names the first event that was tampered with", async ({ remit, open }) => {
  const { running } = await setScene(remit);
  const page = await open(await remit.addPerson("auditor"), `/audit?intentId=${running.ref}`);
  await field(page, "Kind").selectOption("Approvals");
  const sentences = page.getByRole("main").locator("li summary");
  await expect(sentences).toHaveText([
    /high-risk action/,
    /closed as approved/,
    /Operator \(operator\) approved/,
    /medium-risk request/,
  ]);
  await button(page, "Verify").click();
  await expect(page.getByText("The log is intact")).toBeVisible();

  const [{ seq }] = (await remit.admin.ok.get("/audit/events?type=approval.voted")).items;
  remit.sql(`UPDATE "Event" SET payload = '{}' WHERE seq = ?`, seq);
  await button(page, "Verify").click();
  const finding = page.getByRole("main").getByRole("alert");
  await expect(finding).toContainText(`The log fails at event #${seq}`);
  await expect(finding).toContainText(`Its facts were changed. Events #1 to #${seq - 1} form`);
  await expect(page.getByText("The log is intact")).toBeHidden();
  await page.getByRole("link", { name: "Show the log from there" }).click();
  await expect(sentences.first()).toContainText(`#${seq}This event cannot be read. Damaged`);
});
