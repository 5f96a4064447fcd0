import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { visit } from "./support/remit";
import { block, button, card, confirm, expect, field, fill, heading, test } from "./support/test";

test("an admin sets up a team and a channel, and an operator mends a failed message and follows it", async ({
  remit,
  open,
}) => {
  const seen = [];
  let status = 503;
  const receiver = createServer(async (request, response) => {
    seen.push({ headers: request.headers, body: await text(request) });
    // A long wait keeps the automatic retry from overtaking the button.
    response.writeHead(status, { "retry-after": "600" }).end();
  }).unref();
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const operator = await remit.addPerson("operator");
  const [agent, teamless] = [await remit.addAgent(), await remit.addAgent({ name: "docs-agent" })];
  await teamless.open("Push the branch");

  const page = await open(remit.admin, "/teams");
  const dialog = page.getByRole("dialog");
  await button(page, "New team").click();
  await field(dialog, "Operator").check();
  await fill(dialog, { Name: "Payments" });
  await button(dialog, "Create team").click();
  await expect(page.getByRole("listitem").filter({ hasText: "Payments" })).toContainText("Operator");

  await visit(page, `/agents/${agent.id}`);
  await button(page, "Edit").click();
  await field(dialog, "Team").selectOption("Payments");
  await button(dialog, "Save changes").click();
  await expect(card(page, "Settings")).toContainText("Payments");

  await visit(page, "/notifications");
  await confirm(page, "Add channel", "Save channel", { Name: "Pager", "Webhook URL": "pager" });
  await expect(dialog.getByRole("alert")).toHaveText("Must be an http or https URL.");
  await field(dialog, "Kind").selectOption("Signed webhook");
  await field(dialog, "Team").selectOption("Payments");
  await fill(dialog, { "Webhook URL": `http://127.0.0.1:${receiver.address().port}/` });
  await button(dialog, "Save channel").click();
  const secret = await block(dialog, "Signing secret").textContent();
  await button(dialog, "Done").click();

  await agent.open("Deploy to production");
  await expect
    .poll(async () => (await operator.ok.get("/deliveries/health")).failingChannels)
    .toHaveLength(1);
  const queue = await open(operator, "/approvals");
  await expect(queue.getByText("Messages are not reaching Pager")).toBeVisible();
  await expect(queue.getByRole("link", { name: /^docs-agent/ })).toBeVisible();
  await field(queue, "Team").selectOption("My teams");
  await expect(queue).toHaveURL(/\?team=mine$/);
  await expect(queue.getByRole("link", { name: /-agent wants/ })).toHaveText([/^shop-agent/]);

  await queue.getByRole("link", { name: "See why" }).click();
  await expect(card(queue, "Deliveries")).toContainText("The receiver answered 503.");
  await expect(button(queue, "Edit Pager")).toHaveCount(0);
  status = 200;
  await button(queue, "Retry now").click();
  await expect(card(queue, "Channels")).not.toContainText("Failing");

  const { body, headers } = seen.at(-1);
  await visit(queue, new Webhook(secret).verify(body, headers).data.url);
  await expect(heading(queue)).toContainText("Deploy to production");
  await expect(queue.getByText("Routed to Payments.")).toBeVisible();
  await expect(queue.getByText("Messages are not reaching")).toHaveCount(0);
  receiver.close();
});
