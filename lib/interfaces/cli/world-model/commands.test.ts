import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { MODEL_LIMITS } from "@/lib/engine/world-model/limits";
import { command } from "@/tests/support/actions";
import { startInstallation } from "@/tests/support/installation";
import { runRemit } from "@/tests/support/remit-process";
import { write } from "@/tests/support/sandboxed";
import { scratchFolder } from "@/tests/support/scratch";
import { terminalOf } from "@/tests/support/terminal";
import { addRule, LEDGER_RULE, proseRule, withRules } from "@/tests/support/world-model";

const MODEL = `invariants:\n${LEDGER_RULE}${proseRule("INV-101")}`;

function saved(content, name = "model.yaml") {
  const scratch = scratchFolder();
  onTestFinished(scratch.remove);
  return write(scratch.at(name), content);
}

describe("with no server", () => {
  const remit = terminalOf("", { secret: "" });
  const bomb = [..."abcdefgh"].map(
    (name, at) => `x-${name}: &${name} [${Array(9).fill(at ? `*${"abcdefgh"[at - 1]}` : "x")}]\n`,
  );

  it.each([
    ["plain text", MODEL, []],
    ["a byte-order mark and CRLF", `\uFEFF${MODEL.replaceAll("\n", "\r\n")}`, []],
    ["UTF-16", Buffer.from(`\uFEFF${MODEL}`, "utf16le"), []],
    ["big-endian UTF-16", Buffer.from(`\uFEFF${MODEL}`, "utf16le").swap16(), []],
    ["an anchor", `x-words: &words Signed\n${MODEL.replace("Rule INV-101 holds", "*words")}`, []],
    ["an unknown key", `${MODEL}colour: red\n`, [expect.stringMatching(/^Line 9: colour/)]],
  ])("check reads %s", async (_, content, warnings) => {
    const found = await remit.json("world-model", "check", saved(content));
    expect(found).toEqual({ valid: true, invariants: 2, enforced: 1, warnings, errors: [] });
  });

  it.each([
    ["a duplicate key", `${MODEL}    description: Again\n`, /:9:5: error: .*duplicate/],
    ["a tab", `${MODEL}\tannounce: false\n`, /:9:\d+: error: .*tab/],
    ["an alias bomb", MODEL + bomb.join(""), /:1\d:\d+: error: The alias/],
    ["a rule that does not compile", MODEL.replace("e.access", "e.acess"), /:5:\d+: error: .*acess/],
    ["an empty file", "", /:1:1: error: This is no world model/],
  ])("check refuses %s with its line", async (_, content, message) => {
    const { status, stdout, ...rest } = await remit.run("world-model", "check", saved(content), "--json");
    expect([status, JSON.parse(stdout).valid, rest.message]).toEqual([
      1,
      false,
      expect.stringMatching(message),
    ]);
  });

  it.each([
    ["there is no such file", () => `${saved("")}.missing`],
    ["it is not UTF-8 or UTF-16 text", () => saved(Buffer.from("# caf\xe9\n", "latin1"))],
    ["it has more than", () => saved("#".repeat(MODEL_LIMITS.modelChars + 1))],
    ["name is empty", () => ""],
  ])("check exits with 2 when %s", async (cause, file) => {
    const outcome = await remit.run("world-model", "check", file());
    expect(outcome).toEqual({ status: 2, stdout: "", message: expect.stringContaining(cause) });
  });

  it("prints no terminal code that a file holds", async () => {
    const printed = await remit.text("world-model", "check", saved(`${MODEL}"a\\e[2Jb": 1\n`));
    expect(printed).toMatch(/:9:1: warning: a.*b is not a key/);
    expect(printed).not.toContain("\x1b");
  });

  it("prints the schema", async () => {
    expect(await remit.json("world-model", "schema")).toMatchObject({ title: "Remit world model" });
  });

  it("judges under a model of one's own, and not under a broken one", async () => {
    const place = { workspace: "/home/agent/shop", home: "/home/agent" };
    const work = { id: "a", task: "Tidy up", ...place, actions: [command("rm a.ledger")] };
    const [checked, explained, broken] = await Promise.all(
      [
        ["check", saved(JSON.stringify(work), "work.jsonl"), "--json", "--world-model", saved(MODEL)],
        ["explain", "rm a.ledger", "--world-model", saved(MODEL)],
        ["explain", "rm a.ledger", "--world-model", saved(`${MODEL}\tx: 1`)],
      ].map((args) => runRemit(args).exited),
    );
    expect(JSON.parse(checked.stdout)).toMatchObject({
      decision: "deny",
      rules: expect.arrayContaining(["INV-100"]),
    });
    expect(explained.stdout).toMatch(/^Decision +deny[^]*\[INV-100\]/);
    expect(broken).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("model.yaml:9:") });
  });
});

async function setUp() {
  const remit = await startInstallation();
  const [engineer, admin] = [remit.owner, remit.admin].map((person) => terminalOf(remit.url, person));
  const file = remit.scratch.at("model.yaml");
  await engineer.run("world-model", "pull", file);
  const read = () => readFileSync(file, "utf8");
  const edit = (...rules) => writeFileSync(file, withRules(read(), ...rules));
  return { remit, engineer, admin, file, read, edit };
}

it("takes a file from pull through approval, and restores the version before it", async () => {
  const { remit, engineer, admin, file, read, edit } = await setUp();
  await remit.agent.act(await remit.agent.open("Tidy up"), command("rm a.ledger"));
  expect(await engineer.text("world-model", "diff", file)).toBe("There is no difference.\n");
  edit(LEDGER_RULE);
  expect(await engineer.text("world-model", "diff", file)).toMatch(
    /^Adds +INV-100\n[^]*^\+ {2}- id: INV-100$/m,
  );
  expect(await engineer.run("world-model", "pull", file)).toMatchObject({
    status: 1,
    message: expect.stringContaining("has edits"),
  });
  expect(read()).toContain(LEDGER_RULE);

  const flags = ["--evidence", "incident 7", "--description", "Guard\x1b[2J the books", "--wait", "50"];
  const { ref, approvalId, backTest } = await engineer.json("world-model", "propose", file, ...flags);
  expect(backTest.report.counts).toMatchObject({ newly_denied: 1 });
  expect(await admin.text("approvals", "list", "--kind", "world_model")).toContain(`${ref} adds INV-100`);
  const shown = await admin.text("approvals", "show", approvalId);
  expect(shown).toMatch(/Guard\\u\{1b\}\[2J the books[^]*^Back-test +0 newly allowed.* 1 newly denied/m);
  expect(await admin.text("world-model", "diff", ref)).toContain("+  - id: INV-100");
  await admin.run("approvals", "approve", approvalId);

  expect(await engineer.text("world-model", "pull", file)).toContain("holds version 1.1");
  expect(await engineer.text("world-model", "pull")).toBe(read());
  const [{ id }] = (await admin.json("world-model", "snapshots")).items;
  expect(await admin.text("world-model", "snapshots")).toMatch(new RegExp(`^${id} +1\\.0 .* passed`, "m"));
  expect(await admin.text("world-model", "diff", id)).toMatch(/^Adds +INV-100/);
  const restoring = await engineer.json("world-model", "restore", id, "--wait", "0");
  await admin.run("approvals", "approve", restoring.approvalId);
  expect(await admin.json("world-model", "diff", "1.0", "1.2")).toMatchObject({ difference: { added: [] } });
  expect(await admin.text("world-model", "health")).toMatch(/^Version +1\.2[^]*^Changes +2 .*: 2 approved/m);
});

it("notices a stale file, takes a change request, and refuses bad input before it proposes anything", async () => {
  const { remit, engineer, admin, file, edit } = await setUp();
  await addRule(remit, "INV-101");
  edit(LEDGER_RULE);
  const propose = (...args) => engineer.run("world-model", "propose", ...args);
  const refusal = (status, pattern) => ({ status, message: expect.stringMatching(pattern) });
  const evidence = ["--evidence", "incident 7"];
  expect(await engineer.run("world-model", "diff", file)).toMatchObject(refusal(1, /base is stale/));
  expect(await propose(file, ...evidence)).toMatchObject(refusal(1, /1\.1 is now in force/));
  expect(await propose(file)).toMatchObject(refusal(2, /--evidence/));
  expect(await propose(file, ...evidence, "--wait", "soon")).toMatchObject(refusal(2, /^--wait/));
  expect(await propose(file, ...evidence, "--urgency", "soon")).toMatchObject(refusal(2, /^--urgency/));
  expect(await propose(saved("a: 1\na: 2\n"), ...evidence)).toMatchObject(refusal(2, /Line 2/));
  expect(await propose(saved(""))).toMatchObject(refusal(2, /holds neither/));
  expect(await propose(saved("proposed_change: {}"), ...evidence)).toMatchObject(refusal(2, /^change_type/));
  expect(await engineer.run("world-model", "restore", "latest")).toMatchObject(refusal(2, /neither/));
  expect(await admin.run("world-model", "scan", "--days", "week")).toMatchObject(refusal(2, /^--days/));
  expect((await admin.json("approvals", "list")).items).toEqual([]);

  expect((await propose(file, ...evidence, "--force", "--wait", "0")).stdout).toContain("removes INV-101");
  const request =
    "change_type: delete_invariant\r\nproposed_change: {invariant_id: INV-101}\r\nevidence: [a.md]";
  const sent = await propose(saved(Buffer.from(`\uFEFF${request}`, "utf16le")), "--wait", "0");
  expect(sent.stdout).toMatch(/^Proposed .* deprecates INV-101/);

  write(`${remit.workspace}/AGENTS.md`, "Be brief.");
  await remit.publish("agent_files: []");
  await remit.agent.act(await remit.agent.open("Tidy up"), command("ls"));
  const scan = await admin.run("world-model", "scan");
  expect(scan).toMatchObject({ ...refusal(1, /hidden state/), stdout: expect.stringContaining("AGENTS.md") });
});
