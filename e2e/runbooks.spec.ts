import { chmodSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { visit } from "./support/remit";
import { button, card, confirm, expect, field, fill, heading, test } from "./support/test";

test("a runbook is filled in, previewed and approved, and its report leads to a fix", async ({
  remit,
  open,
}) => {
  const root = remit.workspace;
  await remit.addAgent({ location: "local", workspaces: [root] });
  const operator = await remit.addPerson("operator");
  const keys = path.join(root, "<b>keys");
  mkdirSync(keys, { recursive: true });
  const file = path.join(keys, "authorized_keys");
  writeFileSync(file, "# none\n");
  chmodSync(file, 0o666);
  async function approveTheOne() {
    const { items } = await operator.ok.get("/approvals?status=pending");
    expect(items).toHaveLength(1);
    await operator.ok.post(`/approvals/${items[0].id}/approve`);
  }

  const page = await open(remit.admin, "/runbooks");
  await expect(page.getByRole("list", { name: "Runbooks" }).getByRole("listitem")).toHaveCount(10);
  await page.getByRole("link", { name: "security", exact: true }).click();
  await field(page, "Packages").selectOption("none");
  await fill(page, { "Keys folder": "keys", Process: root });
  await button(page, "Preview").click();
  await expect(card(page, "New run")).toContainText("Must be an absolute path");
  await fill(page, { "Keys folder": keys });
  await button(page, "Preview").click();
  await expect(card(page, "What would run")).toContainText(`set -- '${keys}'; keys_folder=$1`);

  await button(page, "Submit run").click();
  await expect(card(page, "Report")).toContainText("Nothing runs until a person approves it.");
  await approveTheOne();
  await expect(card(page, "Report")).toContainText(`${file} is open to other users`);
  await expect(card(page, "Proposed fixes")).toContainText(`Close ${file} to other users`);
  await approveTheOne();
  await expect.poll(() => statSync(file).mode & 0o777).toBe(0o600);
  await expect(card(page, "Past runs").getByRole("listitem")).toHaveCount(2);

  await visit(page, `/plans/${(await operator.ok.get("/plans")).items.at(-1).id}`);
  await expect(card(page, "Outputs")).toContainText(`${file} is open to other users`);
  await expect(card(page, "Impact")).toContainText(/outside the sandbox/i);

  await visit(page, "/runbooks/service-control");
  await expect(field(page, "Pid file")).toBeHidden();
  await field(page, "Manager").selectOption("pidfile");
  await expect(field(page, "Pid file")).toBeVisible();
});

test("an admin adds, edits and deletes a runbook, with errors at their line", async ({ remit, open }) => {
  const page = await open(remit.admin, "/runbooks/new");
  const yaml = (check) =>
    `name: greet\ndescription: Says hello\nparameters: { who: {} }\nsteps:\n  - id: a\n    check: ${check}\n`;
  async function save(check) {
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "greet.yaml", mimeType: "text/yaml", buffer: Buffer.from(yaml(check)) });
    await expect(page.getByRole("textbox", { name: "The runbook, in YAML" })).toContainText(check);
    await button(page, "Check and save").click();
  }
  await save("echo {{who}}");
  await expect(page.getByRole("listitem").filter({ hasText: "into a script's text" })).toContainText("6");
  await save('echo "$who"');
  await expect(heading(page)).toHaveText("greet");

  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await expect(heading(page)).toHaveText("Edit greet");
  await save('echo Hello "$who"');
  await expect(card(page, "About")).toContainText('echo Hello "$who"');
  await confirm(page, "Delete…", "Delete runbook");
  await expect(page.getByRole("list", { name: "Runbooks" }).getByRole("listitem")).toHaveCount(10);
});
