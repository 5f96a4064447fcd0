import {
  chmodSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { command, fileAction } from "../support/actions";
import { eventually } from "../support/eventually";
import { problem, rulesOf } from "../support/installation";
import { checkRollbackAgainstModel } from "../support/rollback-model";
import { readTree, writeFiles } from "../support/tree";
import { SCRIPT, startWork } from "../support/working-agent";

describe("a rollback", () => {
  test("restores bytes, modes, links and folders, after a preview that changes nothing", async () => {
    const { at, put, perform, rollBack, tree, restart, admin, intent } = await startWork({
      "a.txt": "one\r\n\0",
      "run.sh": "#!/bin/sh",
      "lib/deep/b.txt": "two",
      swap: "a file",
    });
    symlinkSync("a.txt", at("link"));
    mkdirSync(at("empty"), 0o700);
    const original = tree();
    await perform(SCRIPT, () => {
      rmSync(at("swap"));
      put({ "a.txt": "changed", "new/c.txt": "three", "swap/d.txt": "four" });
      chmodSync(at("run.sh"), 0o755);
      for (const path of ["lib", "link", "empty"]) rmSync(at(path), { recursive: true });
      symlinkSync("nowhere", at("link"));
    });
    const changed = tree();
    await restart();

    const restored = [
      "a.txt",
      "empty",
      "lib/deep/b.txt",
      "link",
      "new/c.txt",
      "run.sh",
      "swap",
      "swap/d.txt",
    ];
    expect(await rollBack({ preview: true })).toMatchObject({ state: "preview", restored, verified: false });
    expect(tree()).toEqual(changed);
    expect(await rollBack()).toMatchObject({ restored, conflicts: [], irreversible: [], verified: true });
    expect(tree()).toEqual(original);
    expect((await admin.ok.get(`/intents/${intent.id}`)).status).toBe("executing");
    expect(await rollBack()).toMatchObject({ restored: [], conflicts: [], verified: true });
  });

  test("gives the model's tree after random actions and a person's edits", () =>
    checkRollbackAgainstModel({ numRuns: 30, seed: 1 }));

  test("keeps a person's work, and lists what changed after the agent only as a conflict", async () => {
    const { put, write, read, rollBack } = await startWork({ "a.txt": "0", "b.txt": "0", "c.txt": "0" });
    await write("a.txt", "agent");
    await write("b.txt", "agent");
    await write("new/x.txt", "agent");
    put({ "b.txt": "person", "c.txt": "person", "new/mine.txt": "person" });
    await write("b.txt", "agent again");
    put({ "a.txt": "person" });

    const preview = await rollBack({ preview: true });
    const report = await rollBack();
    for (const each of [preview, report])
      expect(each).toMatchObject({ restored: ["b.txt", "new/x.txt"], conflicts: ["a.txt"] });
    expect(report.changes.find(({ path }) => path === "b.txt").partly).toBe(true);
    expect(["a.txt", "b.txt", "c.txt", "new/mine.txt"].map(read)).toEqual(Array(4).fill("person"));
  });

  test("goes back to before one action, can be undone, and can then be made again", async () => {
    const { write, read, rollBack, admin, put } = await startWork({ "a.txt": "0" });
    await write("a.txt", "1");
    const second = await write("a.txt", "2");
    await write("b.txt", "3");
    const partial = await rollBack({ toActionId: second.id });
    expect([read("a.txt"), read("b.txt")]).toEqual(["1", undefined]);

    put({ "b.txt": "person" });
    const undo = (choices = {}) => admin.post(`/rollbacks/${partial.id}/undo`, choices);
    expect((await undo({ preview: true })).body).toMatchObject({ restored: ["a.txt"], conflicts: ["b.txt"] });
    expect((await undo()).body).toMatchObject({ undoesId: partial.id, restored: ["a.txt"], verified: true });
    expect(await undo()).toMatchObject(problem(409, "wrong_state"));
    expect([read("a.txt"), read("b.txt")]).toEqual(["2", "person"]);
    expect(await rollBack()).toMatchObject({ restored: ["a.txt"], conflicts: [] });
    expect(read("a.txt")).toBe("0");
  });

  test("marks what was only observed, and lets one leave it out", async () => {
    const { put, perform, read, rollBack, admin, intent } = await startWork({
      "notes.md": "0",
      "todo.md": "0",
    });
    await perform(fileAction("write", "src/a.ts"), () =>
      put({ "src/a.ts": "agent", "notes.md": "1", "todo.md": "1" }),
    );
    const { changes, previewHash } = await rollBack({ preview: true });
    expect(changes.filter(({ observed }) => observed).map(({ path }) => path)).toEqual([
      "notes.md",
      "todo.md",
    ]);
    expect((await rollBack({ preview: true, attributedOnly: true })).restored).toEqual(["src/a.ts"]);

    const refused = (choices) => admin.post(`/intents/${intent.id}/rollback`, choices);
    for (const mistake of [
      { leaveOut: ["note.md"] },
      { leaveout: ["notes.md"] },
      { dryRun: true },
      { preview: "true" },
    ])
      expect(await refused(mistake)).toMatchObject(problem(400, "invalid_input"));
    expect(await refused({ toActionId: intent.id })).toMatchObject(problem(404, "not_found"));
    expect(await refused({ previewHash: "other" })).toMatchObject(problem(409, "stale_approval"));
    expect(read("src/a.ts")).toBe("agent");

    expect((await rollBack({ leaveOut: ["./notes.md"], previewHash })).restored).toEqual([
      "src/a.ts",
      "todo.md",
    ]);
    expect([read("notes.md"), read("todo.md")]).toEqual(["1", "0"]);
  });

  test("takes actions that overlapped as one", async () => {
    const { begin, report, put, read, rollBack, changesOf } = await startWork({ "a.txt": "0" });
    const [first, other] = [
      await begin(fileAction("write", "a.txt")),
      await begin(fileAction("write", "b.txt")),
    ];
    put({ "a.txt": "1", "b.txt": "1" });
    const script = await begin(SCRIPT);
    put({ "a.txt": "2" });
    for (const action of [other, first]) await report(action);
    put({ "a.txt": "3" });
    await report(script);
    expect((await changesOf(first)).map(({ attributed }) => attributed)).toEqual([false, false]);
    expect(await rollBack()).toMatchObject({ restored: ["a.txt", "b.txt"], conflicts: [] });
    expect([read("a.txt"), read("b.txt")]).toEqual(["0", undefined]);
  });

  test("undoes an action with no result only when asked, and never mistakes its own work for an action's", async () => {
    const { begin, report, write, put, read, rollBack } = await startWork({ "a.txt": "0" });
    await write("a.txt", "1");
    const open = await begin(SCRIPT);
    put({ "b.txt": "1" });
    expect(await rollBack()).toMatchObject({ restored: ["a.txt"], unreported: 1 });
    expect(await rollBack({ includeUnreported: true })).toMatchObject({ restored: ["b.txt"] });
    await report(open);
    expect(await rollBack()).toMatchObject({ restored: [], conflicts: [] });
    expect([read("a.txt"), read("b.txt")]).toEqual(["0", undefined]);
  });

  test("marks a person's edit as observed although a longer action overlapped the agent's own", async () => {
    const { begin, report, write, put, rollBack, passSeconds } = await startWork({ "a.txt": "0" });
    const long = await begin(SCRIPT);
    passSeconds(3600);
    await write("a.txt", "agent");
    put({ "a.txt": "person" });
    await report(long);
    expect((await rollBack({ preview: true })).changes).toMatchObject([{ path: "a.txt", observed: true }]);
  });

  test("leaves the only copy of what was moved out of an ignored folder", async () => {
    const { at, put, perform, read, rollBack } = await startWork({
      ".gitignore": "/data/",
      "data/rows.csv": "1",
      "a.txt": "0",
    });
    for (const path of ["data/rows.csv", "a.txt"]) utimesSync(at(path), 1, 1);
    await perform(SCRIPT, () => {
      renameSync(at("data"), at("data-old"));
      renameSync(at("a.txt"), at("b.txt"));
      put({ "new.txt": "made" });
    });
    expect(await rollBack()).toMatchObject({
      restored: ["a.txt", "b.txt", "new.txt"],
      irreversible: [{}, {}],
    });
    expect(read("data-old/rows.csv")).toBe("1");
  });

  test("tells a file that was moved in from one that was unpacked, or that came from the agent's temp folder", async () => {
    const { at, put, perform, read, rollBack, scratch } = await startWork({
      ".gitignore": "/data/",
      "data/rows.csv": "1",
      "a.txt": "0",
    });
    writeFiles(scratch.at("temp"), { a: "agent", b: "agent" });
    await setTimeout(50);
    await perform(command(`mv ${scratch.at("temp", "a")} a.txt && mv ${scratch.at("temp", "b")} b.txt`), () =>
      ["a", "b"].forEach((name) => renameSync(scratch.at("temp", name), at(`${name}.txt`))),
    );
    await perform(SCRIPT, () => {
      renameSync(at("data/rows.csv"), at("rows.csv"));
      put({ "unpacked.txt": "old" });
      utimesSync(at("unpacked.txt"), 1, 1);
    });
    expect((await rollBack()).restored).toEqual(["a.txt", "b.txt", "unpacked.txt"]);
    expect([read("a.txt"), read("rows.csv")]).toEqual(["0", "1"]);
  });

  test("never brings back what an earlier one removed, and can go further than it did", async () => {
    const { begin, report, write, put, read, rollBack } = await startWork({ "a.txt": "0", "b.txt": "0" });
    await begin(SCRIPT);
    put({ "b.txt": "unreported" });
    await write("b.txt", "reported");
    await write("a.txt", "bad");
    const open = await begin(SCRIPT);
    await rollBack();
    put({ "a.txt": "later" });
    await report(open);
    await rollBack({ includeUnreported: true });
    expect([read("a.txt"), read("b.txt")]).toEqual(["0", "0"]);
  });

  test("is not taken for the work of another intent's action", async () => {
    const { agent, write, report, rollBack, changesOf } = await startWork();
    await write("junk.txt", "1");
    const other = await agent.act(await agent.open("Fix the tests"), SCRIPT);
    await rollBack();
    expect(await changesOf(await report(other))).toEqual([]);
  });

  test("keeps what a person did while an action waited for approval", async () => {
    const { agent, admin, intent, at, put, report, rollBack, read } = await startWork({ ".env": "A=1" });
    const held = await agent.act(intent, command("rm .env"));
    put({ "notes.md": "person" });
    await admin.ok.post(`/approvals/${held.approvalId}/approve`);
    rmSync(at(".env"));
    await report(held);
    expect(await rollBack()).toMatchObject({ restored: [".env"], irreversible: [] });
    expect([read(".env"), read("notes.md")]).toEqual(["A=1", "person"]);
  });

  test("stops a command that the server is running, and undoes what it had done", async () => {
    const { agent, intent, read, rollBack, tree } = await startWork({ "a.txt": "0" });
    const original = tree();
    const running = agent.act(intent, command("echo 1 > a.txt; mkdir made; sleep 600", { execute: true }));
    await eventually(() => expect(tree()).toHaveProperty("made"));
    expect(await rollBack()).toMatchObject({ restored: ["a.txt", "made"], verified: true });
    expect((await running).result).toMatchObject({
      ok: false,
      output: expect.stringContaining("rolled back"),
    });
    expect([tree(), read("a.txt")]).toEqual([original, "0"]);
  });

  test("is for operators and the agent's owner, and has nothing to work with for a remote agent", async () => {
    const { addPerson, addAgent, admin, agent, owner, intent, write } = await startWork();
    await write("a.txt", "1");
    const path = `/intents/${intent.id}/rollback`;
    expect(await agent.post(path)).toMatchObject(problem(403, "forbidden"));
    expect(await (await addPerson("engineer")).post(path)).toMatchObject(problem(404, "not_found"));
    const once = () => owner.post(path, {}, { "idempotency-key": "k" });
    expect((await once()).body).toEqual((await once()).body);
    expect((await admin.ok.get(`${path}s`)).items).toMatchObject([
      { actorId: owner.id, restored: ["a.txt"] },
    ]);

    const remote = await addAgent({ location: "remote" });
    const far = await remote.open("Tidy up the code");
    expect(await remote.act(far, fileAction("write", "a.txt"))).toMatchObject({
      decision: "allow",
      checkpoint: "remote",
    });
    expect(await admin.post(`/intents/${far.id}/rollback`)).toMatchObject(problem(409, "no_workspace_host"));
  });
});

describe("a link that is swapped in", () => {
  test("does not redirect a restore, and neither does a second name for the file", async () => {
    const { at, perform, put, rollBack, scratch } = await startWork({
      "src/a.ts": "0",
      "src/b.ts": "0",
      "c.ts": "0",
      "d.ts": "0",
    });
    await perform(SCRIPT, () => {
      put({ "src/a.ts": "1", "c.ts": "1", "d.ts": "1" });
      rmSync(at("src/b.ts"));
    });
    const outside = scratch.at("outside");
    renameSync(at("src"), outside);
    symlinkSync(outside, at("src"));
    renameSync(at("c.ts"), `${outside}/c.ts`);
    symlinkSync(`${outside}/c.ts`, at("c.ts"));
    linkSync(at("d.ts"), `${outside}/d.ts`);
    const before = readTree(outside);
    expect(await rollBack()).toMatchObject({
      restored: ["d.ts"],
      conflicts: ["c.ts", "src/a.ts", "src/b.ts"],
    });
    expect(readTree(outside)).toEqual(before);
  });

  test.each(["write", "delete", "read"] as const)("does not redirect the server's %s", async (type) => {
    const { at, scratch, services } = await startWork();
    writeFiles(scratch.at("outside"), { "a.txt": "private" });
    symlinkSync(scratch.at("outside"), at("src"));
    const limits = { seconds: 10, outputBytes: 100, signal: new AbortController().signal };
    const outcome = await services().localHost.run({ type, path: at("src/a.txt"), content: "agent" }, limits);
    expect(outcome).toEqual({ ok: false, output: expect.stringContaining("is a link or a file") });
    expect(readFileSync(scratch.at("outside", "a.txt"), "utf8")).toBe("private");
  });
});

describe("a change outside the grant", () => {
  const FILES = { "src/a.ts": "0", "src/b.ts": "0", "notes.md": "0" };
  const REQUEST = "Tidy up the code, but don't delete any files";
  const statusOf = async ({ admin, intent }) => admin.ok.get(`/intents/${intent.id}`);
  const rollbacksOf = async ({ admin, intent }) =>
    (await admin.ok.get(`/intents/${intent.id}/rollbacks`)).items;
  const overstep = ({ perform, at, put }) =>
    perform(fileAction("write", "src/b.ts"), () => {
      rmSync(at("src/b.ts"));
      put({ "notes.md": "person" });
    });

  test("violates and halts the intent, and rolls back only what is attributed", async () => {
    const work = await startWork(FILES, { request: REQUEST });
    await work.write("src/a.ts", "1");
    const action = await overstep(work);
    expect(await statusOf(work)).toMatchObject({
      status: "violated",
      halt: { by: "system", reason: expect.stringContaining("It deleted src/b.ts") },
    });
    expect((await work.changesOf(action)).filter(({ breach }) => breach)).toMatchObject([
      { path: "src/b.ts" },
    ]);
    await eventually(async () =>
      expect(await rollbacksOf(work)).toMatchObject([{ actorId: "system", verified: true }]),
    );
    expect(Object.keys(FILES).map(work.read)).toEqual(["0", "0", "person"]);
  });

  test("is not rolled back where the policy says to keep it", async () => {
    const work = await startWork(FILES, {
      request: REQUEST,
      worldModel: "checkpoints: { on_violation: keep }",
    });
    await overstep(work);
    expect([(await statusOf(work)).status, await rollbacksOf(work)]).toEqual(["violated", []]);
  });

  test("is not rolled back where hooks drive the intent, until a person asks", async () => {
    const { agent, admin, workspace, at, read } = await startWork(FILES);
    await agent.ok.post("/sessions/talk/prompts", { folder: workspace, rawInput: REQUEST });
    const action = fileAction("write", "src/b.ts");
    const { intentId: id } = await agent.ok.post("/sessions/talk/calls", {
      folder: workspace,
      action,
      callId: "1",
    });
    rmSync(at("src/b.ts"));
    await agent.ok.post("/sessions/talk/results", { callId: "1", ok: true });
    const talk = { admin, intent: { id } };
    expect([await statusOf(talk), await rollbacksOf(talk)]).toMatchObject([
      { status: "violated", halted: true },
      [],
    ]);
    await admin.ok.post(`/intents/${id}/rollback`);
    expect(read("src/b.ts")).toBe("0");
  });

  test("is no violation when it was only observed", async () => {
    const work = await startWork(FILES, { request: REQUEST });
    await work.perform(SCRIPT, () => rmSync(work.at("notes.md")));
    expect(await statusOf(work)).toMatchObject({ status: "executing", halted: false });
  });

  test("is not seen in a script's own fixtures", async () => {
    const fixtures = "mkdir -p tmp/app/.claude; echo {} > tmp/app/.claude/settings.json; rm -r tmp/repo";
    const work = await startWork({ "tmp/repo/.git/HEAD": "0", "test.sh": fixtures });
    const { result } = await work.agent.act(work.intent, command("sh test.sh", { execute: true }));
    expect([result.ok, (await statusOf(work)).status]).toEqual([true, "executing"]);
  });

  test("is caught when a script makes it in the sandbox, though not in build output or the intent's own files", async () => {
    const scripts = { "clean.sh": "rm dist/old.js made.txt", "tidy.sh": "echo 1 > src/a.ts; rm src/b.ts" };
    const work = await startWork({ ...FILES, ...scripts, "dist/old.js": "0" }, { request: REQUEST });
    await work.write("made.txt", "1");
    const run = (name) => work.agent.act(work.intent, command(`sh ${name}`, { execute: true }));
    expect(await work.changesOf(await run("clean.sh"))).toMatchObject([
      { path: "dist/old.js", attributed: true },
      { path: "made.txt" },
    ]);
    expect((await statusOf(work)).status).toBe("executing");
    await run("tidy.sh");
    expect((await statusOf(work)).status).toBe("violated");
    // The script's other change could as well have been a person's, so it waits for one.
    await eventually(async () =>
      expect(await rollbacksOf(work)).toMatchObject([{ restored: ["src/b.ts"], verified: true }]),
    );
    expect(Object.keys(FILES).map(work.read)).toEqual(["1\n", "0", "0"]);
    expect((await work.rollBack()).changes).toContainEqual(
      expect.objectContaining({ path: "src/a.ts", inferred: true }),
    );
    expect(work.read("src/a.ts")).toBe("0");
  });
});

describe("an intent's limits", () => {
  test("deny further changes past so many changed files, and anything past so many actions", async () => {
    const { agent, intent, perform, at, restart } = await startWork(
      {},
      { worldModel: "limits: { changed_files: 3, actions_per_intent: 3 }" },
    );
    await perform(SCRIPT, () => ["a", "b", "c"].forEach((name) => writeFileSync(at(name), "")));
    await restart();
    expect(rulesOf(await agent.act(intent, fileAction("write", "d")))).toContain("limit.changed_files");
    expect((await agent.act(intent, fileAction("read", "a"))).decision).toBe("allow");
    expect(await agent.act(intent, fileAction("read", "a"))).toMatchObject({
      decision: "deny",
      reasons: [{ rule: "limit.actions" }],
    });
  });
});
