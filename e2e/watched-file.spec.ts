import { rmSync, writeFileSync } from "node:fs";
import { visit } from "./support/remit";
import { card, expect, heading, test } from "./support/test";

test.use({ watchesFile: true });

test("the panel says how the watched file stands, and the model stays until a save is approved", async ({
  remit,
  open,
}) => {
  const { admin, modelFile } = remit;
  const { yaml } = await admin.ok.get("/world-model");
  const edited = yaml.replace("agent_files: []", "agent_files: [AGENTS.md]");
  const page = await open(admin);
  const status = card(page, "Kept as code");
  async function shows(state, words) {
    await expect.poll(async () => (await admin.ok.get("/world-model/sync")).file.state).toBe(state);
    await visit(page, "/world-model/health");
    await expect(status).toContainText(words);
  }
  async function showsUnapplied(state, words) {
    await shows(state, words);
    await expect(status).toContainText("The model in force stays as it is.");
    expect(await admin.ok.get("/world-model")).toMatchObject({ version: "1.0", yaml });
  }
  async function propose(text) {
    writeFileSync(modelFile, text);
    await showsUnapplied("pending", /Waits for approval.*as MWR-/);
    return (await admin.ok.get("/world-model/changes")).items[0].approvalId;
  }

  await showsUnapplied("unreadable", /Unreadable.*there is no such file/);
  writeFileSync(modelFile, yaml.replace("carriesLocalData", "carriesData"));
  await showsUnapplied("invalid", /Invalid.*It has 1 error\. Line \d+: .*carriesData/);
  await expect(status.getByText("carriesData")).toHaveCount(1);
  writeFileSync(modelFile, Buffer.from(`${yaml}# Règles\n`, "latin1"));
  await showsUnapplied("unreadable", "it is not UTF-8 or UTF-16 text");
  writeFileSync(modelFile, yaml);
  await shows("in_force", "It says what the model in force does.");
  rmSync(modelFile);
  await showsUnapplied("unreadable", "there is no such file");

  await admin.ok.post(`/approvals/${await propose(edited)}/reject`, { reason: "Not yet" });
  await showsUnapplied("rejected", /Refused.*was refused\. Change the file/);

  const unanswered = await propose(`${edited}# Again\n`);
  // Stands in for a week of waiting.
  remit.sql(
    `UPDATE "Job" SET "runAt" = (SELECT MIN("createdAt") FROM "Approval") WHERE payload LIKE ?`,
    `%${unanswered}%`,
  );
  await showsUnapplied("expired", /Expired.*expired\. Change the file/);
  await status.getByRole("link", { name: /^Open MWR-/ }).click();
  await expect(heading(page)).toContainText("The watched file was saved");

  await admin.ok.post(`/approvals/${await propose(`${edited}# Once more\n`)}/approve`, {
    reason: "Nobody else can",
  });
  await shows("in_force", "In force");
  expect(await admin.ok.get("/world-model")).toMatchObject({
    version: "1.1",
    yaml: expect.stringContaining("[AGENTS.md]"),
  });
});
