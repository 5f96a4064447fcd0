import { command, fileAction } from "../tests/support/actions";
import { visit } from "./support/remit";
import { block, button, card, confirm, expect, field, heading, steps, test } from "./support/test";

test("an approver narrows a request before approving it", async ({ remit, open }) => {
  const agent = await remit.addAgent();
  const intent = await agent.open("Fix the tests, push the branch and deploy to production.");
  const page = await open(await remit.addPerson("operator"), `/approvals/${intent.approvalId}`);

  const dialog = await confirm(page, "Narrow first…", "Approve the narrower request");
  await expect(dialog.getByRole("alert")).toContainText("Nothing is narrowed yet");
  for (const permission of await dialog.getByLabel(/production/).all()) await permission.uncheck();
  await field(dialog, "Add constraints").fill("Don't touch migrations");
  await button(dialog, "Approve the narrower request").click();
  await page.getByRole("link", { name: "Open the intent" }).click();

  await expect(card(page, "Structure")).toContainText("Set by an approver");
  const { grants } = await agent.ok.get(`/intents/${intent.id}`);
  expect(grants.flatMap(({ scope }) => scope)).toEqual(["git.push"]);
  expect((await agent.act(intent, fileAction("write", "migrations/1.sql", ""))).decision).toBe("deny");
});

test("of two people who decide at once, the loser is told who won", async ({ remit, open }) => {
  const agent = await remit.addAgent();
  const held = await agent.act(await agent.open("Fix the tests"), command("git push origin main"));
  const names = ["Day operator", "Night operator"];
  const bothSent = [];
  const pages = [];
  for (const name of names) {
    const page = await open(await remit.addPerson("operator", name), `/approvals/${held.approvalId}`);
    // Neither vote leaves its browser until both have been cast.
    await page.route(
      page.url(),
      (route) => bothSent.push(route) === 2 && Promise.all(bothSent.map((each) => each.continue())),
    );
    pages.push(page);
  }
  for (const page of pages) await button(page, "Approve once").click();

  await agent.ok.get(`/actions/${held.id}?wait=20`);
  const { decidedByName, votes } = await agent.ok.get(`/approvals/${held.approvalId}`);
  const winner = names.indexOf(decidedByName);
  expect(votes).toHaveLength(1);
  await expect(pages[winner].getByText("You approved this")).toBeVisible();
  await expect(pages[1 - winner].getByText("Your answer came too late")).toBeVisible();
  await expect(pages[1 - winner].getByText(`${decidedByName} has already approved this.`)).toBeVisible();
});

test("on a phone, the inbox fills by risk, and a refusal's reason reaches the agent", async ({
  remit,
  open,
}) => {
  const agent = await remit.addAgent();
  const page = await open(await remit.addPerson("operator"), "/approvals", {
    viewport: { width: 390, height: 700 },
  });
  await expect(page.getByText("Nothing is waiting")).toBeVisible();
  const intent = await agent.open("Fix the tests");
  await agent.act(intent, command("git push origin fix"));
  const forced = await agent.act(intent, command("git push --force origin main"));

  const rows = page.getByRole("main").getByRole("listitem");
  await expect(rows).toHaveText([/High risk/, /Medium risk/]);
  await rows.first().getByRole("link").click();
  await expect(page.getByText("No. Treat it as permanent.")).toBeVisible();
  for (const part of [heading(page), block(page, "Command"), button(page, "Approve once")])
    await expect(part).toBeInViewport({ ratio: 1 });
  await confirm(page, "Refuse…", "Refuse and tell the agent", { Reason: "Open a pull request instead" });
  const { decision, reasons } = await agent.ok.get(`/actions/${forced.id}?wait=20`);
  expect([decision, reasons[0].message]).toEqual([
    "deny",
    "Operator refused this action: Open a pull request instead",
  ]);
});

test("approving for the intent stops the same action from asking again", async ({ remit, open }) => {
  const owner = await remit.addPerson("engineer");
  const agent = await remit.addAgent({ ownerId: owner.id });
  const intent = await agent.open("Fix the tests");
  const push = command("git push origin fix");
  const page = await open(owner, `/approvals/${(await agent.act(intent, push)).approvalId}`);
  await confirm(page, "Approve for this intent…", "Approve and stop asking");
  await expect(page.getByText("You approved this")).toBeVisible();
  expect((await agent.act(intent, push)).decision).toBe("allow");
});

test("a requester approves their own high risk only as a recorded emergency", async ({ remit, open }) => {
  const requester = await remit.addPerson("operator");
  const agent = await remit.addAgent({ ownerId: requester.id });
  const { approvalId } = await agent.open("Deploy to production");
  const page = await open(requester, `/approvals/${approvalId}`);
  await confirm(page, "Emergency approval…", "Approve as an emergency", {
    "Why it cannot wait": "Checkout is down",
  });
  await expect(page.getByText("You approved this")).toBeVisible();
  expect((await agent.ok.get(`/approvals/${approvalId}`)).votes).toMatchObject([
    { exception: "emergency", reason: "Checkout is down" },
  ]);
});

test("a quorum shows its progress, and a halt outweighs it", async ({ remit, open }) => {
  const agent = await remit.addAgent();
  const intent = await agent.open("Fix the tests");
  const { approvalId } = await agent.act(intent, command("git push --force origin main"));
  remit.sql(`UPDATE "Approval" SET quorum = 2`);
  const page = await open(await remit.addPerson("operator"), `/approvals/${approvalId}`);
  await button(page, "Add approval 1 of 2").click();
  await expect(page.getByText("1 of 2 approvals")).toBeVisible();
  await expect(button(page, "Refuse…")).toHaveCount(0);

  await remit.admin.ok.post(`/intents/${intent.id}/halt`);
  await remit.admin.ok.post(`/approvals/${approvalId}/approve`);
  await expect(page.getByText("2 of 2 approvals")).toBeVisible();
  await expect(page.getByText("It was denied all the same")).toBeVisible();
});

test("markup stays text, and hidden characters are shown", async ({ remit, open }) => {
  const markup = `<img src=x onerror=alert(1)><script>alert(2)</script>`;
  const agent = await remit.addAgent({ name: markup });
  const intent = await agent.open(`Fix ${markup} ${"long".repeat(100)}`);
  const held = await agent.act(
    intent,
    command(`git push origin main # \u202e\u200b${markup}`, { description: markup }),
  );
  const page = await open(remit.admin, `/approvals/${held.approvalId}`, {
    viewport: { width: 390, height: 844 },
  });
  await expect(block(page, "Command")).toHaveText(`git push origin main # ‹U+202E›‹U+200B›${markup}`);
  await expect(page.getByText("has hidden characters").first()).toBeVisible();

  for (const address of [page.url(), "/", "/agents", "/audit", `/intents/${intent.id}`]) {
    await visit(page, address);
    await expect(page.getByRole("main")).toContainText(markup);
    await expect(page.getByRole("main").locator("img")).toHaveCount(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), address).toBe(390);
  }
  await expect(steps(page).last()).toContainText("‹U+202E›");
});
