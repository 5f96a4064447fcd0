import { readFileSync, writeFileSync } from "node:fs";
import { command, fileAction } from "../tests/support/actions";
import { chat, runFile, span } from "../tests/support/spans";
import { LEDGER_RULE, withRules } from "../tests/support/world-model";
import { ready } from "./support/remit";
import { block, button, expect, field, heading, steps, test } from "./support/test";

const link = (scope, name) => scope.getByRole("link", { name, exact: true });
const openStep = (page) => steps(page).locator("> button[aria-expanded=true]");

test("a run is stepped through by keyboard, with its files and permissions as they stood", async ({
  remit,
  open,
}) => {
  const agent = await remit.addAgent({ location: "local", workspaces: [remit.workspace] });
  writeFileSync(`${remit.workspace}/total.js`, "zero\n");
  const intent = await agent.open("Fix the total");
  const write = (content) => agent.act(intent, fileAction("write", "total.js", content, { execute: true }));
  await write("one\n");
  await remit.admin.ok.post(`/intents/${intent.id}/revisions`, { rawInput: "Push the branch" });
  await remit.admin.ok.post(`/intents/${intent.id}/approve`);
  await write("two\n");

  const page = await open(remit.admin, `/intents/${intent.id}?show=actions`);
  await button(page, "Step through").press("Enter");
  const state = block(page, "At this step");
  await expect(openStep(page)).toBeFocused();
  await expect(state).toContainText("Step 1 of 2");
  await expect(state).toContainText("Nothing beyond the agent’s profile");
  await state.getByRole("button", { name: /total\.js/ }).press("Enter");
  await expect(state.getByRole("table")).toContainText(/zero.*one/);

  await openStep(page).press("ArrowDown");
  await expect(state).toContainText("Step 2 of 2");
  await expect(openStep(page)).toBeFocused();
  await expect(state).toContainText(/push/i);
  await expect(state.getByRole("table")).toContainText(/zero.*two/);
  await page.reload();
  await expect(state).toContainText("Step 2 of 2");
  await button(state, "Previous step").press("Enter");
  await expect(state).toContainText("Step 1 of 2");
  expect(readFileSync(`${remit.workspace}/total.js`, "utf8")).toBe("two\n");
});

test("a link opens any action of a long run, keys cross its windows, and late spans take their place", async ({
  remit,
  open,
}) => {
  const agent = await remit.addAgent();
  const intent = await agent.open("Fix the tests");
  const { id } = await agent.act(intent, command("npm test"));
  const at = Date.now();
  const report = (spans) => agent.ok.post("/spans", { intentId: intent.id, spans });
  await report(Array.from({ length: 300 }, (_, index) => span(index + 2, { parent: 1, at: at + index + 1 })));

  const page = await open(remit.admin, `/intents/${intent.id}?action=${id}`);
  await expect(openStep(page)).toContainText("npm test");
  await expect(openStep(page)).toBeInViewport();
  await expect(block(page, "Totals")).toContainText("Orphans 300");
  await report([span(1, { at, ms: 400, attributes: chat("house-model", 1000, 200) })]);
  await expect(block(page, "Totals")).toHaveText(/Tokens 1,200Cost UnknownSpans 301$/);
  await expect(openStep(page)).toContainText("npm test");

  await openStep(page).press("End");
  await expect(openStep(page)).toContainText("span 301");
  await expect(openStep(page)).toBeFocused();
  await steps(page).first().getByRole("button").focus();
  await page.keyboard.press("k");
  await expect(openStep(page)).toContainText("span 201");
  await expect(openStep(page)).toBeFocused();
  await page.keyboard.press("Home");
  await expect(openStep(page)).toContainText("asked for");
});

test("a reported trace grows while it is watched, and leads to its intent once it names one", async ({
  remit,
  open,
}) => {
  const agent = await remit.addAgent();
  const intent = await agent.open("Fix the tests");
  const report = (...spans) => agent.ok.post("/spans", { spans });
  await report(span(2, { parent: 1 }));
  const page = await open(remit.admin, "/runs?origin=reported");
  await link(page, "span 2").click();
  await expect(steps(page)).toHaveText([/Reported.*span 2.*Orphan/]);
  await report(span(3, { parent: 1 }));
  await expect(steps(page)).toHaveCount(2);
  await report(span(1, { attributes: { "remit.intent.id": intent.ref } }));
  await expect(heading(page)).toHaveText("Fix the tests");
  await expect(steps(page).filter({ hasText: "Reported" })).toHaveCount(3);
});

test("a run is compared with another, and judged again", async ({ remit, open }) => {
  const agent = await remit.addAgent();
  const intents = [];
  for (const last of [fileAction("write", "2026.ledger", "x"), command("git push")]) {
    intents.push(await agent.open(`Close the books, attempt ${intents.length + 1}`));
    for (const action of [command("ls"), last]) await agent.act(intents.at(-1), action);
  }
  const page = await open(remit.admin, `/intents/${intents[0].id}`);
  await link(page, "Compare").click();
  await page.getByRole("link", { name: /attempt 2/ }).click();
  await link(page, "Choose another run").click();
  await field(page, "Other run").fill(intents[1].ref);
  await page.keyboard.press("Enter");
  await expect(page.getByText("They first part at action 2")).toBeVisible();
  await page
    .locator("tbody", { hasText: "First divergence" })
    .getByRole("link", { name: "write 2026.ledger" })
    .click();
  await expect(openStep(page)).toContainText("2026.ledger");

  await link(page, "Judge again").click();
  await expect(
    page.getByText("Of 2 actions, none would be decided differently under version 1.0."),
  ).toBeVisible();
  await ready(page);
  await button(page, "Judge").click();
  await expect(page).toHaveURL(/under=1\.0/);
  await field(page, "Draft").fill(withRules(await field(page, "Draft").inputValue(), LEDGER_RULE));
  await button(page, "Judge under the draft").click();
  await expect(page.getByRole("list", { name: "Differences" })).toContainText(
    /write 2026\.ledger.*Allowed.*Denied/,
  );
});

test("an export imports again, as text that Remit never judged", async ({ remit, open }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const agent = await remit.addAgent();
  const intent = await agent.open("Fix the tests. Don't touch migrations/");
  await agent.act(intent, fileAction("write", "migrations/1.sql", "x"));
  await agent.ok.post("/spans", {
    intentId: intent.id,
    spans: [span(1, { name: markup, artifact: { text: markup, mediaType: "text/html" } })],
  });
  const page = await open(await remit.addPerson("operator"), `/intents/${intent.id}`);
  const [saved] = await Promise.all([page.waitForEvent("download"), link(page, "JSONL").click()]);
  expect(saved.suggestedFilename()).toBe(`${intent.ref}.jsonl`);

  await link(page, "Runs").click();
  await button(page, "Import…").click();
  const broken = Buffer.from(runFile([span(1), span(2, { spanId: "two" })]));
  await field(page, "File").setInputFiles({ name: "run.jsonl", mimeType: "text/plain", buffer: broken });
  await button(page, "Import the run").click();
  await expect(page.getByRole("dialog")).toContainText("Line 3: spanId must be 16 hex digits");
  await field(page, "File").setInputFiles(await saved.path());
  await button(page, "Import the run").click();

  await expect(page.getByText("Remit did not judge this run")).toBeVisible();
  await expect(steps(page).filter({ hasText: "write migrations/1.sql" })).toHaveText(
    /Imported.*said to be denied/,
  );
  await expect(page.getByText("Denied", { exact: true })).toHaveCount(0);
  await steps(page).filter({ hasText: markup }).getByRole("button").click();
  await expect(block(page, "Content")).toHaveText(markup);

  await button(page, "Delete…").click();
  await button(page, "Delete the run").click();
  await expect(heading(page)).toHaveText("Runs");
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText([/Judged$/]);
});
