import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { describeUndoing } from "@/lib/engine/describe-undoing";
import { command } from "../support/actions";
import { eventually } from "../support/eventually";
import { startService } from "../support/loopback-service";
import { startPostgres } from "../support/postgres";
import { gitIn, readTree } from "../support/tree";
import { SCRIPT, startWork } from "../support/working-agent";

async function inRepository(...settings) {
  const work = await startWork({ "a.txt": "0", "b.txt": "0" });
  const { git } = work;
  git("init", "-q", "-b", "main", ...settings);
  git("add", ".");
  git("commit", "-qm", "First");
  const state = (run = git) => [run("symbolic-ref", "HEAD"), run("show-ref"), run("status", "--short")];
  return { ...work, state };
}

describe("git", () => {
  test.each([
    ["loose references", [], () => {}],
    [
      "packed references and a version 4 index",
      [],
      (git) => [git("pack-refs", "--all"), git("update-index", "--index-version", "4")],
    ],
    ["SHA-256", ["--object-format=sha256"], () => {}],
  ])("gets back its branches, HEAD and index, with %s", async (_name, settings, arrange) => {
    const { git, put, write, perform, rollBack, state, admin } = await inRepository(...settings);
    git("branch", "old");
    put({ "b.txt": "staged by a person" });
    git("add", "b.txt");
    arrange(git);
    const original = state();
    await write("a.txt", "1");
    await perform(
      command("git checkout -b fix/it && git commit -am Fix && git tag v1 && git branch -D old"),
      () => {
        git("checkout", "-qb", "fix/it");
        git("commit", "-qam", "Fix");
        git("tag", "-a", "v1", "-m", "One");
        git("branch", "-D", "old");
        arrange(git);
      },
    );
    const changed = state();
    const report = await rollBack();
    expect(report).toMatchObject({ restored: ["a.txt"], conflicts: [], irreversible: [], verified: true });
    expect(state()).toEqual(original);
    await admin.ok.post(`/rollbacks/${report.id}/undo`);
    expect([state(), git("fsck", "--no-dangling")]).toEqual([changed, ""]);
  });

  test("is not touched by checkpoints, or by the rollback of work that left it alone", async () => {
    const { git, put, write, rollBack, at } = await inRepository();
    put({ "b.txt": "stashed" });
    git("stash", "-q");
    const original = readTree(at(".git"));
    await write("a.txt", "1");
    await rollBack();
    expect(readTree(at(".git"))).toEqual(original);
  });

  test("is left whole once a person has committed on top, and a push is listed", async () => {
    const { git, perform, rollBack, state, agent, intent } = await inRepository();
    expect((await agent.act(intent, command("git push origin fix"))).reversible).toBe(false);
    const action = await perform(command("git checkout -b fix && git push origin fix"), () =>
      git("checkout", "-qb", "fix"),
    );
    git("commit", "-q", "--allow-empty", "-m", "A person's");
    const before = state();
    expect(await rollBack()).toMatchObject({
      changes: [{ status: "conflict" }, { status: "conflict" }],
      irreversible: [{ actionId: action.id, description: expect.stringContaining("push commits") }],
    });
    expect(state()).toEqual(before);
  });

  test("gets back a person's stash that the agent popped, and keeps one whose files cannot come back", async () => {
    const { git, put, perform, rollBack, read } = await inRepository();
    put({ "a.txt": "a person's" });
    git("stash", "-q");
    const stashes = git("stash", "list", "-p");
    await perform(command("git stash pop"), () => git("stash", "pop", "-q"));
    expect(await rollBack()).toMatchObject({ restored: ["a.txt"], irreversible: [], verified: true });
    expect([git("stash", "list", "-p"), read("a.txt")]).toEqual([stashes, "0"]);

    put({ "b.txt": "more" });
    await perform(command("git stash"), () => git("stash", "-q"));
    expect((await rollBack({ attributedOnly: true })).restored).toEqual([]);
    put({ "b.txt": "since" });
    await rollBack();
    expect(git("stash", "list", "-p")).toContain("+more");
  });

  test("gets back its settings, and is left in no half-done merge", async () => {
    const { git, put, perform, rollBack, state } = await inRepository();
    for (const branch of ["other", "main"]) {
      git("checkout", "-qB", branch, "main");
      put({ "a.txt": branch });
      git("commit", "-qam", branch);
    }
    const original = [state(), git("status"), git("config", "--list")];
    await perform(command("git config core.autocrlf input && git merge other"), () => {
      git("config", "core.autocrlf", "input");
      expect(() => git("merge", "other")).toThrow();
    });
    expect((await rollBack()).verified).toBe(true);
    expect([state(), git("status"), git("config", "--list")]).toEqual(original);
  });

  test("with files that are links is not covered, so a commit is listed, but files still are", async () => {
    const { git, at, scratch, put, perform, rollBack } = await inRepository();
    git("pack-refs", "--all");
    renameSync(at(".git/packed-refs"), scratch.at("packed-refs"));
    symlinkSync(scratch.at("packed-refs"), at(".git/packed-refs"));
    await perform(
      command("echo 1 > a.txt && git commit -am Fix"),
      () => (put({ "a.txt": "1" }), git("commit", "-qam", "Fix")),
    );
    expect(await rollBack()).toMatchObject({
      restored: ["a.txt"],
      irreversible: [{ description: expect.stringContaining("commit to") }],
    });
  });

  test("is restored in a linked worktree, but for the branch that another has checked out", async () => {
    const { git, scratch, agent, admin, report } = await inRepository();
    const workspace = scratch.at("roots", "linked");
    git("worktree", "add", "-q", "-b", "side", workspace);
    const intent = await agent.open("Commit the work", { workspace });
    const verdict = await agent.act(intent, command("git commit --allow-empty -m Agent"));
    gitIn(workspace)("commit", "-q", "--allow-empty", "-m", "Agent");
    git("commit", "-q", "--allow-empty", "-m", "Person");
    await report(verdict);
    await admin.ok.post(`/intents/${intent.id}/rollback`);
    expect(["side", "main"].map((branch) => git("log", "-1", "--format=%s", branch))).toEqual([
      "First",
      "Person",
    ]);
  });
});

/** Another process with the database open, as a development server would have. */
function openDatabase(file) {
  const program = `
    const database = new (require("libsql"))(process.argv[1]);
    process.on("message", (sql) => process.send(/^SELECT/.test(sql) ? database.prepare(sql).raw().all().flat() : (database.exec(sql), [])));`;
  const child = spawn(process.execPath, ["-e", program, file], {
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const exited = once(child, "exit");
  const kill = () => (child.kill("SIGKILL"), exited);
  onTestFinished(kill);
  return { kill, run: async (sql) => (child.send(sql), (await once(child, "message"))[0]) };
}

describe("a SQLite database", () => {
  test("that is open is kept with its log, less a transaction under way, and merging the log is no change", async () => {
    const { at, perform, begin, report, changesOf, rollBack } = await startWork({ ".gitignore": "dev.db*" });
    const app = openDatabase(at("dev.db"));
    await app.run(
      "PRAGMA journal_mode=WAL; PRAGMA cache_size=2; CREATE TABLE t (v); INSERT INTO t VALUES ('kept')",
    );
    expect(await changesOf(await perform(SCRIPT, () => app.run("PRAGMA wal_checkpoint(TRUNCATE)")))).toEqual(
      [],
    );

    await app.run("INSERT INTO t VALUES ('in the log'); BEGIN; INSERT INTO t VALUES (zeroblob(300000))");
    const action = await begin(SCRIPT);
    await app.run("ROLLBACK; DELETE FROM t");
    await report(action);
    await app.kill();
    expect(await rollBack()).toMatchObject({ restored: ["dev.db"], verified: true });
    const reopened = openDatabase(at("dev.db"));
    expect(await reopened.run("SELECT v FROM t")).toEqual(["kept", "in the log"]);
    expect(await reopened.run("SELECT * FROM pragma_integrity_check")).toEqual(["ok"]);
  });

  test("is restored after its writer was killed in the middle of a transaction", async () => {
    const { at, perform, rollBack, changesOf } = await startWork();
    const app = openDatabase(at("dev.db"));
    await app.run("PRAGMA cache_size=2; CREATE TABLE gone (v); CREATE TABLE t (v)");
    for (let row = 0; row < 60; row++) await app.run("INSERT INTO t VALUES (randomblob(3000))");
    const original = readFileSync(at("dev.db"));
    const halfway = () =>
      app.run("BEGIN; UPDATE t SET v = randomblob(3500); INSERT INTO t VALUES (zeroblob(90000))");
    expect(await changesOf(await perform(SCRIPT, halfway))).toEqual([]);
    expect(readFileSync(at("dev.db"))).not.toEqual(original);
    await perform(SCRIPT, async () => {
      await app.run("ROLLBACK; DROP TABLE gone");
      await halfway();
      await app.kill();
    });
    expect(await rollBack()).toMatchObject({ restored: ["dev.db"], verified: true });
    expect([
      readFileSync(at("dev.db")).equals(original),
      await openDatabase(at("dev.db")).run("SELECT count(*) FROM gone"),
    ]).toEqual([true, [0]]);
  });

  test("that was deleted comes back byte for byte", async () => {
    const { at, perform, rollBack } = await startWork({ "data/.keep": "" });
    const app = openDatabase(at("data/app.sqlite"));
    await app.run("CREATE TABLE t (v); INSERT INTO t VALUES (1)");
    const original = readFileSync(at("data/app.sqlite"));
    await perform(command("rm data/app.sqlite"), () => rmSync(at("data/app.sqlite")));
    expect(await rollBack()).toMatchObject({ restored: ["data/app.sqlite"], irreversible: [] });
    expect(readFileSync(at("data/app.sqlite"))).toEqual(original);
  });
});

test("a registered PostgreSQL database is dumped and restored, unless it has changed since", async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  const shop = await postgres.createDatabase(
    "CREATE TABLE orders (id serial); INSERT INTO orders DEFAULT VALUES",
  );
  const { admin, agent, intent, workspace, perform, rollBack } = await startWork();
  const { id } = await admin.ok.post("/workspaces", { path: workspace });
  await admin.ok.post(`/workspaces/${id}/databases`, { name: "shop", url: shop.url });
  const destroy = command('psql shop -c "DROP TABLE orders"');
  await perform(destroy, () => shop.query("DROP TABLE orders; CREATE TABLE other ()"));

  await shop.query("CREATE TABLE by_a_person ()");
  expect((await rollBack()).changes).toMatchObject([{ database: "shop", status: "conflict" }]);
  await shop.query("DROP TABLE by_a_person");
  expect(await rollBack()).toMatchObject({
    changes: [{ status: "restored" }],
    restored: [],
    irreversible: [],
    verified: true,
  });
  expect(await shop.query("SELECT id, to_regclass('other') AS other FROM orders")).toEqual([
    { id: 1, other: null },
  ]);

  const toDrop = await perform(SCRIPT, () => postgres.query("postgres", `DROP DATABASE ${shop.name}`));
  expect((await rollBack({ toActionId: toDrop.id })).verified).toBe(true);
  expect(await shop.query("SELECT id FROM orders")).toEqual([{ id: 1 }]);

  await perform(SCRIPT, () =>
    postgres.query("postgres", `ALTER DATABASE ${shop.name} ALLOW_CONNECTIONS false`),
  );
  expect(await rollBack()).toMatchObject({
    changes: [{ status: "stays" }],
    irreversible: [{ description: expect.stringContaining("The database shop") }],
  });
  expect((await agent.act(intent, destroy)).reasons[0]).toMatchObject({ rule: "checkpoint.failed" });
  expect(await agent.act(intent, SCRIPT)).toMatchObject({ decision: "allow", reversible: false });
});

describe("an HTTP call", () => {
  const call = (method, url, more = {}) => ({ type: "api_call", parameters: { method, url }, ...more });

  test("is compensated once, newest first, also after the intent has ended; one that cannot be is listed", async () => {
    const { url, seen } = await startService((response, request) =>
      response.writeHead(request.url === "/taken" ? 409 : 200).end(),
    );
    const { begin, rollBack, agent, intent } = await startWork();
    for (const path of ["/a", "/b", "/taken"])
      await begin(call("POST", url + path, { compensate: call("DELETE", url + path), execute: true }));
    const plain = await begin(call("POST", `${url}/mail`, { execute: true }));
    await agent.ok.post(`/intents/${intent.id}/complete`);
    seen.length = 0;

    expect((await rollBack({ preview: true })).compensations).toMatchObject([
      { status: "planned" },
      { status: "planned" },
    ]);
    expect(seen).toEqual([]);
    expect(await rollBack()).toMatchObject({ verified: true, irreversible: [{}, { actionId: plain.id }] });
    await rollBack();
    expect(seen.map(({ method, url }) => `${method} ${url}`)).toEqual(["DELETE /b", "DELETE /a"]);
  });

  test("gains its agent nothing through its compensation", async () => {
    const { perform, rollBack, admin, read } = await startWork(
      { "migrations/1.sql": "0" },
      { request: "Tidy up, but don't touch migrations/" },
    );
    const smuggled = [
      { type: "file_delete", parameters: { path: "migrations/1.sql" } },
      command("git push --force origin main"),
    ];
    for (const compensate of smuggled)
      await perform(call("GET", "https://example.com/", { compensate }), () => {});
    expect(await rollBack()).toMatchObject({
      verified: false,
      compensations: [{ status: "held" }, { status: "failed" }],
    });
    expect([read("migrations/1.sql"), (await admin.ok.get("/inbox")).total]).toEqual(["0", 1]);
  });
});

test("an approver is told beforehand whether a rollback could undo the action", async () => {
  const { agent, admin, intent } = await startWork();
  async function told(text) {
    const { approvalId } = await agent.act(intent, command(text));
    return describeUndoing((await admin.ok.get(`/approvals/${approvalId}`)).subject);
  }
  expect(await told("git push origin fix")).toMatch(/^No\./);
  expect(await told("systemctl restart nginx")).toMatch(/^Not by a rollback/);
  expect(await told("git commit --no-verify -m Fix")).toMatch(/^Yes/);
});

test("a process that an action left running is ended, and a person's is not", async () => {
  const { perform, rollBack, workspace } = await startWork();
  const start = (...words) => {
    const child = spawn(words[0], words.slice(1), { cwd: workspace, stdio: ["pipe", "ignore", "ignore"] });
    onTestFinished(() => void child.kill());
    return child;
  };
  const earlier = start("sleep", "600");
  execFileSync("sleep", ["0.05"]);
  const during = [];
  await perform(command("nohup sleep 600 & ./tidy.sh"), () =>
    during.push(start("sleep", "600"), start("cat")),
  );
  expect((await rollBack()).processes).toMatchObject([
    { pid: during[0].pid, name: "sleep", status: "ended" },
  ]);
  await eventually(() =>
    expect([earlier, ...during].map(({ signalCode }) => signalCode)).toEqual([null, "SIGTERM", null]),
  );
});

test("saved variables go back with the files, and a channel is told", async () => {
  const { url, seen } = await startService((response) => response.end());
  const { agent, admin, intent, write, rollBack } = await startWork();
  await admin.ok.post("/channels", { name: "ops", kind: "webhook", url, onRollback: true });
  await admin.ok.post("/channels", { name: "approvals only", kind: "webhook", url });
  const save = (value) => agent.ok.post(`/intents/${intent.id}/variables`, { name: "cursor", value });
  const values = async () =>
    (await agent.ok.get(`/intents/${intent.id}/variables`)).items.map(({ value }) => value);
  await save(1);
  const action = await write("a.txt", "1");
  await save(2);

  const report = await rollBack({ toActionId: action.id });
  expect([report.variables, await values()]).toEqual([["cursor"], [1]]);
  await eventually(() =>
    expect(seen.map(({ body }) => JSON.parse(body))).toMatchObject([
      { type: "rollback.finished", data: { rollback: { id: report.id, restored: 1 } } },
    ]),
  );
  await admin.ok.post(`/rollbacks/${report.id}/undo`);
  expect(await values()).toEqual([2]);
});
