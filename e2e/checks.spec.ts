import { writeFileSync } from "node:fs";
import { ADMIN_TOKEN } from "../tests/support/api-client";
import { visit } from "./support/remit";
import { button, card, expect, field, fill, test } from "./support/test";

test("checks from the workspace and the request form decide when an intent is done", async ({
  remit,
  open,
}) => {
  const { workspace } = remit;
  const agent = await remit.addAgent({ location: "local", workspaces: [workspace] });
  const page = await open({ secret: ADMIN_TOKEN }, "/workspaces");
  async function addFileCheck(scope, values) {
    await button(scope, "Add a check").click();
    await field(scope, "Kind").selectOption("file");
    await fill(scope, values);
  }

  await button(page, "Register a folder").click();
  await fill(page.getByRole("dialog"), { Folder: workspace });
  await addFileCheck(page.getByRole("dialog"), { Path: "CHANGES.md" });
  await button(page, "Register folder").click();
  await expect(card(page, "shop")).toContainText("CHANGES.md exists");

  await visit(page, "/intents/new");
  await fill(page, { Request: "Write the report and push it" });
  await addFileCheck(page, { Path: "report.md", "Contains the text": "Total" });
  await button(page, "Submit request").click();
  await expect(card(page, "Checks")).toContainText("They run when the work is reported done.");
  const [{ id, approvalId }] = (await agent.ok.get("/intents")).items;
  await visit(page, `/approvals/${approvalId}`);
  await expect(page.getByText("report.md contains Total")).toBeVisible();
  await expect(page.getByText("CHANGES.md exists")).toBeVisible();

  await remit.admin.ok.post(`/approvals/${approvalId}/approve`);
  await visit(page, `/intents/${id}`);
  writeFileSync(`${workspace}/CHANGES.md`, "");
  writeFileSync(`${workspace}/report.md`, "Soon");
  await agent.ok.post(`/intents/${id}/variables`, { name: "rows", value: 41 });
  await agent.ok.post(`/intents/${id}/complete`);
  await expect(card(page, "Checks")).toContainText("It lacks the text.");
  await expect(card(page, "Saved variables")).toContainText("41");

  writeFileSync(`${workspace}/report.md`, "Total: 41");
  await agent.ok.post(`/intents/${id}/complete`);
  await expect(card(page, "Checks")).toContainText("Verified");
});
