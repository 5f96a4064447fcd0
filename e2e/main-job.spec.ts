import { readFileSync } from "node:fs";
import path from "node:path";
import { command, fileAction } from "../tests/support/actions";
import { ready, visit } from "./support/remit";
import {
  block,
  button,
  card,
  confirm,
  currentState,
  expect,
  field,
  fill,
  heading,
  steps,
  test,
} from "./support/test";

const PASSWORD = "a long enough passphrase";

test.use({ firstStart: true });

test("from first start to a verified log, with separate people signed in", async ({ remit, open }) => {
  const admin = await open(null, "/");

  await test.step("the printed link creates the first admin, once", async () => {
    expect(await (await fetch(remit.url)).text()).toContain("Sign in");
    await expect(admin.getByText("one-time link that the server printed")).toBeVisible();
    await visit(admin, remit.setupUrl);
    await fill(admin, { Name: "Admin", Email: "admin@example.com", Password: PASSWORD });
    await button(admin, "Create admin and sign in").click();
    await expect(card(admin, "Get started")).toBeVisible();
    await visit(admin, remit.setupUrl);
    await expect(heading(admin)).toHaveText("This link no longer works");
  });

  async function invite(name, role) {
    await button(admin, "Add person").click();
    await fill(admin, { Name: name, Email: `${name.toLowerCase()}@example.com` });
    await field(admin, role).check();
    await button(admin, "Add and show link").click();
    const page = await open(null, await block(admin, "Invitation link").innerText());
    await button(admin, "Done").click();
    await field(page, "Password").fill(PASSWORD);
    await button(page, "Set password and sign in").click();
    await expect(heading(page)).toHaveText("Overview");
    return page;
  }

  await visit(admin, "/people");
  const requester = await invite("Requester", "Operator");
  const approver = await invite("Approver", "Operator");
  const auditor = await invite("Auditor", "Auditor");

  const agent = await test.step("the admin registers an agent", async () => {
    await visit(admin, "/agents");
    await confirm(admin, "Register agent", "Register and show key", {
      Name: "shop-agent",
      Roots: remit.workspace,
    });
    const key = await block(admin, "Agent key").innerText();
    await button(admin, "Done").click();
    await expect(admin.getByRole("link", { name: "shop-agent" })).toBeVisible();
    expect(await admin.content()).not.toContain(key);
    return remit.asAgent(key, remit.workspace);
  });

  const intent = await test.step("a high-risk request is read as it is typed", async () => {
    await visit(requester, "/intents/new");
    await field(requester, "Request").fill(
      "Fix the checkout total and deploy it to production. Don't touch migrations.",
    );
    const reading = card(requester, "How Remit reads it");
    await expect(reading).toContainText("High risk");
    await expect(reading).toContainText("Someone other than the requester must approve it.");
    await expect(reading).toContainText("No writes or deletes under migrations/");
    await button(requester, "Submit request").click();
    await expect(currentState(requester)).toHaveText("Awaiting approval");
    return { id: requester.url().split("/").at(-1) };
  });

  await test.step("the requester cannot approve it, and another operator does", async () => {
    await requester.getByRole("link", { name: "Review" }).click();
    await expect(requester.getByRole("article")).toContainText(
      "You are the requester, so someone else must approve it.",
    );
    await expect(requester.getByRole("button", { name: /^Approve/ })).toHaveCount(0);
    await requester.goBack();

    await approver.getByRole("link", { name: "Approvals 1 waiting" }).click();
    await expect(heading(approver)).toHaveText("Approvals");
    await approver.getByRole("link", { name: /shop-agent wants clearance/ }).click();
    await button(approver, "Approve for this intent").click();
    await expect(approver.getByText("You approved this")).toBeVisible();
    await expect(currentState(requester)).toHaveText("Approved");
  });

  await test.step("the agent's actions appear live", async () => {
    await agent.act(intent, { ...fileAction("write", "total.js", "// fixed\n"), execute: true });
    await agent.act(intent, fileAction("write", "migrations/001.sql", "DROP TABLE orders;"));
    await expect(steps(requester).filter({ hasText: "Write total.js" })).toContainText("Allowed");
    await expect(steps(requester).filter({ hasText: "Write migrations/001.sql" })).toContainText("Denied");
    await expect(currentState(requester)).toHaveText("Running");
  });

  await test.step("a held action is approved, and runs once", async () => {
    // Analysis cannot tell what the first part deletes.
    const line = "xargs rm -f < total.list; echo ran >> runs.txt && wc -l runs.txt";
    const held = await agent.act(intent, command(line, { execute: true }));
    const row = steps(requester).filter({ hasText: line });
    await expect(row).toContainText("Held");

    await approver.getByRole("link", { name: "Next waiting" }).click();
    await expect(block(approver, "Command")).toHaveText(line);
    await button(approver, "Approve and run once").dblclick();
    expect(await agent.ok.get(`/actions/${held.id}?wait=20`)).toMatchObject({
      decision: "allow",
      result: { ok: true },
    });
    await expect(row).toContainText("Approved");
    await row.getByRole("button").click();
    await expect(block(row, "Output")).toContainText("1 runs.txt");
  });

  await test.step("the agent completes the intent", async () => {
    await agent.ok.post(`/intents/${intent.id}/complete`);
    await expect(currentState(requester)).toHaveText("Completed");
    expect(readFileSync(path.join(remit.workspace, "runs.txt"), "utf8")).toBe("ran\n");
  });

  await test.step("the auditor verifies the log", async () => {
    await auditor.getByRole("link", { name: "Audit log" }).click();
    await expect(heading(auditor)).toHaveText("Audit log");
    await ready(auditor);
    await expect(auditor.locator("summary", { hasText: "Approver (operator) approved." })).toHaveCount(2);
    const newest = await auditor
      .getByText(/^#\d+$/)
      .first()
      .innerText();
    await button(auditor, "Verify").click();
    await expect(auditor.getByRole("status")).toContainText(`The log is intactEvents #1 to ${newest} form`);
  });
});
