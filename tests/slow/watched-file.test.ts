import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { command } from "../support/actions";
import { eventually } from "../support/eventually";
import { rulesOf } from "../support/installation";
import { read, write } from "../support/sandboxed";
import { addRule, LEDGER_RULE, proseRule, startSynced, withRules } from "../support/world-model";

async function setUp(reload) {
  const remit = await startSynced({ reload, mirrored: true });
  const seen = (status) => eventually(async () => expect((await remit.sync()).file).toMatchObject(status));
  const reached = (version) =>
    eventually(async () => {
      expect(await remit.sync()).toMatchObject({ file: { state: "in_force" }, mirror: { version } });
    });
  await seen({ state: "unreadable", message: expect.stringContaining("no such file") });
  expect(remit.takeFaults()).toHaveLength(1);
  return { ...remit, seen, reached, first: (await remit.model()).yaml };
}

it("follows each way of saving, and keeps the model while the file is broken or gone", async () => {
  const remit = await setUp("apply");
  const { file, folder, first, seen, reached, agent } = remit;
  const upTo = (last) =>
    withRules(
      first,
      LEDGER_RULE,
      ...[101, 102, 103].filter((id) => id <= last).map((id) => proseRule(`INV-${id}`)),
    );
  const intent = await agent.open("Tidy up");
  const isGuarded = async () => rulesOf(await agent.act(intent, command("rm a.ledger"))).includes("INV-100");
  expect(await isGuarded()).toBe(false);
  write(file, upTo(100));
  await reached("1.1");
  renameSync(write(`${file}.tmp`, `\uFEFF${upTo(101).replaceAll("\n", "\r\n")}`), file);
  await reached("1.2");

  writeFileSync(file, "");
  await seen({ state: "invalid" });
  writeFileSync(file, upTo(102).slice(0, upTo(102).indexOf("e.touches")));
  await seen({
    state: "invalid",
    message: expect.stringMatching(/INV-100/),
    problems: [{ line: expect.any(Number) }],
  });
  rmSync(file);
  mkdirSync(file);
  await seen({ state: "unreadable", message: expect.stringContaining("not a regular file") });
  expect([await isGuarded(), (await remit.model()).version]).toEqual([true, "1.2"]);
  rmSync(file, { recursive: true });
  writeFileSync(file, Buffer.from(`\uFEFF${upTo(102)}`, "utf16le"));
  await reached("1.3");

  const target = write(folder.at("release", "model.yaml"), upTo(103));
  symlinkSync(target, `${file}.tmp`);
  renameSync(`${file}.tmp`, file);
  await reached("1.4");
  expect(rulesOf(await agent.act(intent, command(`rm ${target}`)))).toContain("guardrail.remit_data");
  expect(remit.git("rev-list", "--count", "HEAD")).toBe("5\n");
  expect(remit.git("log", "-1", "--format=%b")).toContain("the watched file\nApproved-by: nobody");
  expect(remit.takeFaults()).toContainEqual(expect.stringContaining("the world model stays as it is"));
});

it.each(["propose", "apply"])(
  "with %s, a restart neither repeats a save nor undoes a later change",
  async (reload) => {
    const remit = await setUp(reload);
    const { file, first, seen, reached, restart, changes, admin } = remit;
    await restart(() => write(file, withRules(first, LEDGER_RULE)));
    if (reload === "propose") {
      await seen({ state: "pending" });
      await restart();
      await seen({ state: "pending" });
      expect(await remit.model()).toMatchObject({ version: "1.0" });
      await admin.ok.post(`/approvals/${(await changes())[0].approvalId}/approve`);
    }
    await reached("1.1");
    await addRule(remit, "INV-101");
    await seen({ state: "behind" });
    await restart();
    await seen({ state: "behind" });
    write(file, withRules(first, LEDGER_RULE, proseRule("INV-102")));
    await seen({ state: "stale", message: expect.stringContaining("would undo version 1.2") });
    expect((await changes()).map(({ status }) => status)).toEqual(["applied", "applied"]);
    expect(remit.takeFaults()).toHaveLength(1);
  },
);

it("leaves the model alone when its request expires or is refused, until the file is changed", async () => {
  const { file, first, seen, reached, restart, changes, admin, model, passSeconds } = await setUp("propose");
  const edited = withRules(first, LEDGER_RULE);
  write(file, edited);
  await seen({ state: "pending" });
  const [{ id, ref }] = await changes();
  passSeconds(7 * 86_400 + 1);
  const expired = {
    state: "expired",
    change: { id, ref },
    message: expect.stringContaining(`${ref} expired`),
  };
  await seen(expired);
  await restart(() => write(file, edited));
  await seen(expired);

  write(file, `${edited}# Once more\n`);
  await seen({ state: "pending" });
  await admin.ok.post(`/approvals/${(await changes())[1].approvalId}/reject`);
  await seen({ state: "rejected", message: expect.stringContaining("was refused") });
  expect(await model()).toMatchObject({ version: "1.0", yaml: first });

  write(file, edited);
  await seen({ state: "pending" });
  await admin.ok.post(`/approvals/${(await changes())[2].approvalId}/approve`);
  await reached("1.1");
  expect((await changes()).map(({ status }) => status)).toEqual(["expired", "rejected", "applied"]);
});

it("says that it is failing while the request cannot be stored, and recovers by itself", async () => {
  const { file, first, seen, sync, sql, model, takeFaults } = await setUp("apply");
  sql(`CREATE TRIGGER full BEFORE INSERT ON "WorldModelChange" BEGIN SELECT RAISE(ABORT, 'disk full'); END`);
  write(file, withRules(first, LEDGER_RULE));
  await seen({ state: "failing", message: expect.stringMatching(/^The server met a fault.*tried again/) });
  expect(await model()).toMatchObject({ version: "1.0", yaml: first });
  expect(takeFaults()).toEqual([expect.stringMatching(/stays as it is[^]*worldModelChange/)]);

  sql("DROP TRIGGER full");
  await expect
    .poll(async () => (await sync()).file.state, { timeout: 100_000, interval: 500 })
    .toBe("in_force");
  expect(await model()).toMatchObject({ version: "1.1" });
}, 120_000);

it("keeps a script in the sandbox from changing the file or the mirror", async () => {
  const { folder, file, first, admin, addAgent, reached } = await setUp("apply");
  write(file, first);
  await reached("1.0");
  const agent = await addAgent({ name: "inside", workspaces: [folder.root] });
  const intent = await agent.open("Fix the tests", { workspace: folder.root });
  write(
    folder.at("try.sh"),
    "echo >> policy/model.yaml; rm -f policy/model.yaml; mv policy old; touch mirror/new; touch policy/notes",
  );
  await agent.act(intent, command("bash try.sh", { execute: true }));
  const made = ["old", "mirror/new", "policy/notes"].filter((name) => existsSync(folder.at(name)));
  expect([read(file), made]).toEqual([first, ["policy/notes"]]);

  expect(await agent.act(intent, command("rm policy/model.yaml"))).toMatchObject({ decision: "deny" });
  const { id } = await admin.ok.post("/world-model/scans");
  await eventually(async () =>
    expect(await admin.ok.get(`/world-model/scans/${id}`)).toMatchObject({
      findings: 0,
      report: { replayed: 2 },
    }),
  );
});

it("bars a sandbox run from bringing the file into being", async () => {
  const { folder, file, addAgent, admin } = await setUp("apply");
  const agent = await addAgent({ name: "inside", workspaces: [folder.root] });
  const intent = await agent.open("Fix the tests", { workspace: folder.root });
  write(folder.at("try.sh"), "mkdir policy; echo 'invariants: []' > policy/model.yaml; touch notes");
  const { id } = await agent.ok.post(`/intents/${intent.id}/sandbox-runs`, { command: "bash try.sh" });
  const { approvalId } = await agent.ok.get(`/sandbox-runs/${id}?wait=50`);
  await admin.ok.post(`/approvals/${approvalId}/approve`, { reason: "Looks fine" });
  const { changes } = await agent.ok.get(`/sandbox-runs/${id}?wait=50`);
  expect(Object.fromEntries(changes.map(({ path, status }) => [path, status]))).toMatchObject({
    "policy/model.yaml": "barred",
    notes: "applied",
  });
  expect(existsSync(file)).toBe(false);
});
