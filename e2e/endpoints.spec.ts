import { once } from "node:events";
import { createServer } from "node:http";
import { button, card, confirm, expect, field, test } from "./support/test";

/** Has a card, and knows no task. */
async function startAgent() {
  const server = createServer(({ method, headers }, response) => {
    const supportedInterfaces = [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }];
    if (method === "GET")
      return response.end(JSON.stringify({ name: "<b>Reviewer</b>", supportedInterfaces }));
    response.statusCode = headers.authorization === "Bearer right-token" ? 200 : 401;
    response.end(JSON.stringify({ jsonrpc: "2.0", id: 1, error: { code: -32001, message: "No such task" } }));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return url;
}

test("an admin registers, replaces and removes an agent's endpoint, and others only see it", async ({
  remit,
  open,
}) => {
  const [agent, url] = [await remit.addAgent(), await startAgent()];
  const page = await open(remit.admin, `/agents/${agent.id}`);
  const endpoint = card(page, "Endpoint");
  await expect(endpoint).toContainText("fetches its handoffs itself");

  const dialog = await confirm(page, "Use an A2A agent", "Send handoffs there", {
    URL: url,
    "Bearer token": "wrong",
  });
  await expect(dialog).toContainText(/refused the token/i);
  await field(dialog, "Bearer token").fill("right-token");
  await button(dialog, "Send handoffs there").click();
  await expect(endpoint).toContainText(`<b>Reviewer</b> at ${url}A2A 1.0 over JSON-RPC, with a bearer token`);
  expect(await page.content()).not.toContain("right-token");

  await confirm(page, "Use a model", "Send handoffs to it", {
    Model: "large",
    "Local model": "small",
  });
  await expect(dialog).toContainText(/must be an http or https URL/i);
  await field(dialog, "Local URL").fill(`${url}/v1`);
  await button(dialog, "Send handoffs to it").click();
  await expect(endpoint).toContainText(`Fallbacksmall at ${url}`);
  await expect(card(page, "Keys")).toContainText("Model endpoint");

  const seen = card(
    await open(await remit.addPerson("operator", "Operator"), `/agents/${agent.id}`),
    "Endpoint",
  );
  await expect(seen).toContainText("openai:large");
  await expect(seen.getByRole("button")).toHaveCount(0);

  await confirm(page, "Remove", "Remove endpoint");
  await expect(endpoint).toContainText("fetches its handoffs itself");
  await expect(card(page, "Keys")).not.toContainText("Model endpoint");
});
