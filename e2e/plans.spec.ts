import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { expectSteps, importPlan, node, planStatus } from "./support/plans";
import { ready, visit } from "./support/remit";
import { block, button, card, confirm, expect, field, test } from "./support/test";

const planFor = (url) => `title: Prepare the release
steps:
  - id: notes
    actions:
      - type: file_write
        parameters: { path: notes.md, content: "Totals are <b>rounded</b> once." }
      - { type: api_call, parameters: { method: POST, url: "${url}" } }
    check: cat notes.md
  - id: sign
    needs: [notes]
    actions: touch signed
    check: test -e key
  - id: lint
    needs: [notes]
    check: test -e linter
  - id: ship
    needs: [sign, lint]
    actions: touch shipping && sleep 100
    check: test -e shipped
`;

test("a plan is submitted, approved and watched, and a person retries, skips and cancels", async ({
  remit,
  open,
}) => {
  const service = createServer((_request, response) => response.end()).unref();
  await once(service.listen(0, "127.0.0.1"), "listening");
  const plan = planFor(`http://127.0.0.1:${service.address().port}/announce`);
  const at = (name) => `${remit.workspace}/${name}`;
  const agent = await remit.addAgent({ location: "local", workspaces: [remit.workspace] });
  const intent = await agent.open("Tidy up the code");
  const page = await open(await remit.addPerson("operator"), `/intents/${intent.id}`);

  await test.step("a mistake is shown at its line, and a sound plan as a graph", async () => {
    await page.getByRole("link", { name: "Submit a plan" }).click();
    await field(page, "The plan, in YAML").fill(plan.replace("[sign, lint]", "[sign, lnit]"));
    await expect(page.getByRole("list", { name: "Problems" })).toHaveText(
      "Line 16: Step “ship” needs “lnit”, which is no step of this plan.",
    );
    await importPlan(page, Buffer.from(`\uFEFF${plan.replaceAll("\n", "\r\n")}`, "utf16le"));
    await expectSteps(page, { notes: "Needs approval", lint: "Allowed" });
    await button(page, "Submit it for approval").click();
    await expect(planStatus(page)).toHaveText("Awaiting approval");
    await expectSteps(page, { notes: "Not started" });
  });

  await test.step("the approver sees every command and file", async () => {
    const approver = await open(
      remit.admin,
      await page.getByRole("link", { name: "Review" }).getAttribute("href"),
    );
    await expect(block(approver, "Content")).toHaveText("Totals are <b>rounded</b> once.");
    await expect(block(approver, "Command")).toHaveText([
      "cat notes.md",
      "touch signed",
      "test -e key",
      "test -e linter",
      "touch shipping && sleep 100",
      "test -e shipped",
    ]);
    await button(approver, "Approve and run the plan").click();
    await expectSteps(page, { notes: "Done", sign: "Failed", lint: "Failed", ship: "Blocked" });
    expect(existsSync(at("signed"))).toBe(false);
    service.close();
  });

  await test.step("a step's output is one click away, and its address holds it", async () => {
    await button(page, "All outputs").click();
    await expect(block(page, "Output of its check")).toHaveText("Totals are <b>rounded</b> once.");
    await node(page, "notes").click();
    await page.reload();
    await ready(page);
    await expect(block(page, "Output").last()).toHaveText("Totals are <b>rounded</b> once.");
    await expect(page.getByRole("list", { name: "Records" }).getByRole("listitem")).toHaveText([
      /^Read/,
      /^Propose/,
      /^Apply/,
      /^Verify/,
    ]);
  });

  await test.step("retry, skip and cancel", async () => {
    writeFileSync(at("key"), "");
    await node(page, "notes").press("ArrowRight");
    await expect(node(page, "sign")).toBeFocused();
    await confirm(page, "Retry…", "Run the step again");
    await expectSteps(page, { sign: "Done", lint: "Failed" });
    await node(page, "lint").click();
    await confirm(page, "Skip…", "Skip it and go on", { Reason: "The linter is gone" });
    await expect(card(page, "Chosen step")).toContainText("By Operator: “The linter is gone”");
    await expect(node(page, "ship")).toHaveAccessibleName(/^ship: Running.*holds its lease/);
    await expect.poll(() => existsSync(at("shipping"))).toBe(true);
    await confirm(page, "Cancel plan…", "Stop and cancel the plan");
    await expect(planStatus(page)).toHaveText("Cancelled");
    await expectSteps(page, { sign: "Done", lint: "Skipped", ship: "Cancelled" });
    expect([existsSync(at("signed")), existsSync(at("shipping"))]).toEqual([true, false]);
  });

  await visit(page, `/intents/${intent.id}`);
  await expect(block(page, "Steps")).toContainText("Action of the step “notes”, under the plan’s approval");
  await expect(card(page, "Rollbacks")).toContainText("Undid the step “ship”");
});
