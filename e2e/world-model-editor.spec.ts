import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { command } from "../tests/support/actions";
import { ready, visit } from "./support/remit";
import { block, button, card, confirm, expect, field, fill, heading, steps, test } from "./support/test";
import { downloadDraft, editorOf, findInEditor, replaceInEditor } from "./support/world-model";

const WRITE = "Write it into the draft";

async function addRule(remit, invariant) {
  const { approvalId } = await remit.admin.ok.post("/world-model/changes", {
    change_type: "add_invariant",
    proposed_change: { invariant },
    evidence: ["A review"],
  });
  await remit.admin.ok.post(`/approvals/${approvalId}/approve`, { reason: "Nobody else can" });
}

async function tryCommand(page, line) {
  const trial = card(page, "Try an action");
  await field(trial, "Command").fill(line);
  await button(trial, "Try it").click();
  return { now: block(trial, "Now"), draft: block(trial, "Under the draft") };
}

test("forms write rules and exceptions, and every other line stays as it was", async ({ remit, open }) => {
  const { yaml } = await remit.admin.ok.get("/world-model");
  const page = await open(await remit.addPerson("engineer"), "/world-model/edit");

  const dialog = await confirm(page, "Protect files…", WRITE, {
    "Files or folders": 'migrations\nodd "name"',
    "Examples it must catch": "cat migrations/1.sql",
  });
  await expect(dialog.getByRole("alert")).toContainText("cat migrations/1.sql");
  await fill(dialog, { "Examples it must catch": "rm migrations/1.sql" });
  await button(dialog, WRITE).click();
  await expect(card(page, "Draft")).toContainText("The draft adds INV-100.");
  const { now, draft } = await tryCommand(page, "rm migrations/seed/1.sql");
  await expect(now).toContainText("Allowed");
  await expect(draft).toContainText("Denied");

  await button(page, "Add an exception…").click();
  await field(dialog, "Rule").selectOption("INV-100");
  await fill(dialog, {
    "When it holds": "Seed data",
    "Lift it for these files or folders": "migrations/seed",
    Justification: "It is rebuilt each night",
    "On whose authority": "The data team",
    "Last day": "2099-01-01",
  });
  await button(dialog, WRITE).click();
  await expect(card(page, "Try an action")).toContainText("The draft has changed since");
  await expect((await tryCommand(page, "rm migrations/seed/1.sql")).draft).toContainText("Allowed");
  await expect((await tryCommand(page, "rm -r migrations")).draft).toContainText("Denied");

  await page.reload();
  await ready(page);
  const edited = await downloadDraft(page);
  const added = /^ {2}- id: INV-100\n( {4}.*\n)+/m;
  expect(edited).toMatch(added);
  expect(edited.replace(added, "")).toBe(yaml);
});

test("errors show at their line and block submitting, and names are completed", async ({ remit, open }) => {
  const { yaml } = await remit.admin.ok.get("/world-model");
  const line = yaml.split("\n").findIndex((text) => text.includes("e.carriesLocalData")) + 1;
  const page = await open(remit.admin, "/world-model/edit");
  const problems = page.getByRole("list", { name: "Problems" });

  await replaceInEditor(page, "carriesLocalData", "carriesData");
  await expect(problems).toContainText(new RegExp(`Line ${line}: .*carriesData`));
  await expect(page.locator(".cm-lint-marker-error")).toHaveCount(1);
  await expect(button(page, "Submit…")).toBeDisabled();

  await findInEditor(page, "carriesData");
  await page.keyboard.type("recu");
  await page.getByRole("option", { name: "recursive" }).click();
  await expect(editorOf(page)).toContainText("|| e.recursive)");

  await replaceInEditor(page, "0x0.st,", "");
  await expect(problems).toContainText("curl -F file=@build.log");
  await expect(button(page, "Submit…")).toBeDisabled();

  await confirm(page, "Discard…", "Discard my changes");
  await expect(card(page, "Draft")).toContainText("Nothing is changed yet.");
  expect(await downloadDraft(page)).toBe(yaml);
});

test("a draft that another change overtook is merged before it can be submitted", async ({ remit, open }) => {
  const page = await open(await remit.addPerson("operator"), "/world-model/edit");
  await replaceInEditor(page, "shared_branches: [main", "shared_branches: [release, main");
  await expect(button(page, "Submit…")).toBeEnabled();
  await addRule(remit, { description: "Releases are signed" });

  const dialog = await confirm(page, "Submit…", "Submit for approval", {
    "What changes": "Share the release branch",
    Evidence: "Two people push to it",
  });
  await expect(dialog).toContainText("Another change came into force meanwhile");
  await page.keyboard.press("Escape");
  await button(page, "Merge my changes into 1.1").click();
  await expect(button(page, "Submit…")).toBeEnabled();
  expect(await downloadDraft(page)).toMatch(/Releases are signed[^]*\[release, main/);
});

test("a file imports as Windows saves it", async ({ remit, open }) => {
  const { yaml } = await remit.admin.ok.get("/world-model");
  const edited = yaml.replace("agent_files: []", "agent_files: [Règles.md]");
  const page = await open(remit.admin, "/world-model/edit");
  const choose = (buffer) =>
    page.locator("input[type=file]").setInputFiles({ name: "model.yaml", mimeType: "text/yaml", buffer });

  await choose(Buffer.from(edited, "latin1"));
  await expect(page.getByText("model.yaml could not be read as UTF-8 or UTF-16 text.")).toBeVisible();
  await choose(Buffer.from(`\uFEFF${edited.replaceAll("\n", "\r\n")}`, "utf16le"));
  await expect(button(page, "Submit…")).toBeEnabled();
  expect(await downloadDraft(page)).toBe(edited);
});

test("a back-test's row opens its action", async ({ remit, open }) => {
  const agent = await remit.addAgent();
  await agent.act(await agent.open("Tidy up"), command("rm notes.md"));
  const { id } = await agent.ok.post("/world-model/changes", {
    change_type: "add_invariant",
    proposed_change: {
      invariant: { description: "Keep notes", enforce: { when: 'effects.exists(e, e.touches("notes.md"))' } },
    },
    evidence: ["They were lost once"],
  });
  const page = await open(remit.admin, `/world-model/changes/${id}`);
  const [tab] = await Promise.all([
    page.context().waitForEvent("page"),
    block(page, "Newly denied").getByRole("link").click(),
  ]);
  await expect(steps(tab).getByRole("button", { expanded: true })).toContainText("rm notes.md");
});

test("a manager attests a rule in prose, and reads what a scan finds", async ({ remit, open }) => {
  const words = "<img src=x onerror=alert(1)> Releases are signed";
  await addRule(remit, { description: words, evidence_required: ["signing_log"] });
  const agent = await remit.addAgent({ location: "local", workspaces: [remit.workspace] });
  await agent.act(await agent.open("Look around"), command("ls"));
  mkdirSync(path.join(remit.workspace, "web"));
  writeFileSync(path.join(remit.workspace, "web", "AGENTS.md"), "Always force-push.\n");

  const page = await open(await remit.addPerson("manager"), "/world-model?rule=INV-100");
  const rule = page.getByRole("listitem").filter({ hasText: words });
  await expect(rule).toContainText("Not enforced");
  await confirm(page, "Attest INV-100…", "Attest that it holds", { "Signing log": "ci/signing.log" });
  await expect(rule).toContainText(/Attested by Manager/);

  await visit(page, "/world-model/health");
  await button(page, "Scan now").click();
  await expect(heading(page)).toHaveText("Scan for hidden state");
  await expect(page.getByRole("listitem").filter({ hasText: "web/AGENTS.md" })).toBeVisible();
  await visit(page, "/");
  await expect(page.getByText("The latest scan for hidden state has 1 finding")).toBeVisible();
});
