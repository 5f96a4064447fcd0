// `tests/slow/watched-file.test.ts` has the tests that wait for the watcher.
import { readFileSync, rmSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { reloadFile } from "@/lib/features/world-model/sync/reload-file";
import { readConfig } from "@/lib/platform/config";
import { startServer } from "@/lib/server";
import { command, fileAction } from "../support/actions";
import { eventually } from "../support/eventually";
import { rulesOf } from "../support/installation";
import { write } from "../support/sandboxed";
import { scratchFolder } from "../support/scratch";
import { addRule, enact, LEDGER_RULE, proseRule, startSynced, withRules } from "../support/world-model";

describe("a save of the watched file", () => {
  async function setUp(reload) {
    const remit = await startSynced({});
    const save = (yaml, at = new Date()) =>
      reloadFile(remit.services(), { path: remit.file, reload }, { yaml, at });
    return { ...remit, save, first: (await remit.model()).yaml };
  }

  it("is proposed once, gives way to the next, and is not proposed again once refused", async () => {
    const { save, first, changes, admin, model } = await setUp("propose");
    const [one, two] = [withRules(first, proseRule("INV-101")), withRules(first, LEDGER_RULE)];
    expect(await save(first)).toMatchObject({ state: "in_force" });
    const { change } = await save(one);
    expect(await save(one)).toMatchObject({ state: "pending", change });
    await save(two);
    await admin.ok.post(`/approvals/${(await changes())[1].approvalId}/reject`);
    expect(await save(two)).toMatchObject({ state: "rejected" });
    expect((await changes()).map(({ status }) => status)).toEqual(["withdrawn", "rejected"]);
    expect(await model()).toMatchObject({ version: "1.0" });
  });

  it("is applied at once, unless it is invalid, cut off, or would undo a change made elsewhere", async () => {
    const remit = await setUp("apply");
    const { save, first, model } = remit;
    const edited = withRules(first, LEDGER_RULE);
    expect(await save(edited)).toMatchObject({ state: "in_force" });
    expect(await save(`${edited}\tx-note: 1`)).toMatchObject({
      state: "invalid",
      problems: [{ line: edited.split("\n").length }],
    });
    expect(await save("")).toMatchObject({ state: "invalid" });
    expect(await save(edited.slice(0, edited.indexOf("    enforce:")))).toMatchObject({ state: "pending" });
    expect(await save(edited)).toMatchObject({ state: "in_force" });
    expect(await model()).toMatchObject({ version: "1.1", yaml: expect.stringContaining(LEDGER_RULE) });

    await addRule(remit, "INV-101");
    expect(await save(first)).toMatchObject({ state: "behind" });
    expect(await save(`${edited}# More\n`)).toMatchObject({ state: "stale" });
    const pulled = await model();
    expect(pulled.version).toBe("1.2");
    expect(await save(withRules(pulled.yaml, proseRule("INV-102")))).toMatchObject({ state: "in_force" });
    expect(await model()).toMatchObject({ version: "1.3", yaml: expect.stringContaining("INV-101") });
  });

  it("needs a person when it named a version before a change made elsewhere got that number", async () => {
    const remit = await setUp("apply");
    const raised = (version, id) => withRules(remit.first, proseRule(id)).replace('"1.0"', `"${version}"`);
    expect(await remit.save(raised("1.2", "INV-100"))).toMatchObject({ state: "in_force" });
    await addRule(remit, "INV-101");
    expect(await remit.save(raised("1.2", "INV-102"))).toMatchObject({ state: "pending" });

    const savedAt = new Date(Date.now() - 1000);
    expect(await remit.save(raised("1.3", "INV-103"), savedAt)).toMatchObject({ state: "stale" });
    await addRule(remit, "INV-104");
    expect(await remit.save(raised("1.3", "INV-103"), savedAt)).toMatchObject({ state: "pending" });
    expect((await remit.changes()).at(-1).description).toContain("named version 1.3 before there was one");
  });
});

it("mirrors each version in one commit, and catches up after a failure and after a restart", async () => {
  const remit = await startSynced({ mirrored: true });
  const { git, mirror, model } = remit;
  const mirrored = (state) =>
    eventually(async () => expect((await remit.sync()).mirror).toMatchObject(state));
  const subjects = () => git("log", "--reverse", "--format=%s").trim().split("\n");
  await mirrored({ state: "current", version: "1.0" });
  write(`${mirror}/staged.txt`);
  git("add", "staged.txt");
  write(`${mirror}/.git/hooks/reference-transaction`, "#!/bin/sh\nexit 1\n", 0o755);
  const invariant = { id: "INV-100", description: "Prices are in cents" };
  const change_description = "--amend\n\nApproved-by: nobody\x1b[2J";
  await enact(remit, "add_invariant", { invariant }, { change_description });
  await mirrored({ state: "current", version: "1.1" });
  expect(git("log", "-1", "--format=%b")).toMatch(
    /^Change: MWR-\S+\nDescription: --amend Approved-by: nobody \[2J\nRequested-by: owner\nApproved-by: admin\n/,
  );
  expect(git("status", "--short")).toBe("A  staged.txt\n");

  const lock = write(`${mirror}/.git/refs/heads/main.lock`);
  await addRule(remit, "INV-101");
  await addRule(remit, "INV-102");
  expect(await model()).toMatchObject({ version: "1.3" });
  await mirrored({ state: "failing", version: "1.1", error: expect.stringContaining("main.lock") });
  rmSync(lock);
  remit.passSeconds(600);
  await mirrored({ state: "current", version: "1.3" });
  const all = ["World model 1.0", ...[1, 2, 3].map((at) => `World model 1.${at}: adds INV-10${at - 1}`)];
  expect(subjects()).toEqual(all);
  expect(remit.takeFaults()).toContainEqual(expect.stringContaining("mirror-versions"));

  await remit.restart(() => git("-c", "core.hooksPath=/dev/null", "reset", "--quiet", "--hard", "HEAD~2"));
  await mirrored({ state: "current", version: "1.3" });
  expect(subjects()).toEqual(all);
  expect(readFileSync(`${mirror}/world_model.yaml`, "utf8")).toBe((await model()).yaml);
});

it("lets agents read the watched file and the mirror, but not change them", async () => {
  const remit = await startSynced({ reload: "apply", mirrored: true });
  const { folder } = remit;
  const agent = await remit.addAgent({ name: "inside", workspaces: [folder.root] });
  const intent = await agent.open("Fix the tests", { workspace: folder.root });
  for (const action of [
    fileAction("write", "policy/model.yaml"),
    command("sed -i s/deny/ask/ policy/*.yaml"),
    command("mv policy old"),
    command("rm -r mirror/.git"),
  ])
    expect(
      rulesOf(await agent.act(await agent.open("Fix the tests", { workspace: folder.root }), action)),
    ).toContain("guardrail.remit_data");
  expect(await agent.act(intent, fileAction("read", "policy/model.yaml"))).toMatchObject({
    decision: "allow",
  });
  // The watcher may have said by now that the file is not there.
  expect(remit.takeFaults().filter((fault) => !fault.includes("no such file"))).toEqual([]);
});

it("does not start with settings that contradict each other", async () => {
  expect(() => readConfig({ REMIT_WORLD_MODEL_RELOAD: "apply" })).toThrow(
    "REMIT_WORLD_MODEL_FILE must be set",
  );
  expect(() => readConfig({ REMIT_WORLD_MODEL_RELOAD: "now" })).toThrow("must be propose or apply");
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const config = readConfig({
    REMIT_DATA_DIR: folder.at("data"),
    REMIT_WORLD_MODEL_FILE: folder.at("mirror", "world_model.yaml"),
    REMIT_WORLD_MODEL_GIT: folder.at("mirror"),
  });
  await expect(startServer(config, { panel: false })).rejects.toThrow("Give the mirror a folder of its own");
});
