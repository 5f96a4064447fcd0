import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { command } from "../support/actions";
import { eventually } from "../support/eventually";
import { startService } from "../support/loopback-service";
import { read, startSandboxed, write } from "../support/sandboxed";

/** A script that tries each step, and prints the names of those that worked. */
const attempts = (steps) =>
  Object.entries(steps)
    .map(([name, step]) => `if (${step}) >/dev/null 2>&1; then printf '${name} '; fi`)
    .join("\n");
const worked = ({ output }) => output.split(" ").filter(Boolean);
/** Makes a request wait for a person. */
const PUSH = { resource: "process", actions: ["execute"], scope: ["git.push"] };
const constraint = (rule) => ({ constraints: [{ description: "As the rule says", rule }] });
const git = (cwd, ...words) =>
  execFileSync("git", ["-c", "user.name=Agent", "-c", "user.email=agent@example.invalid", ...words], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  });
function makeRepository(folder) {
  mkdirSync(folder, { recursive: true });
  git(folder, "init", "-b", "main");
  git(folder, "config", "user.name", "Agent");
  git(folder, "config", "user.email", "agent@example.invalid");
  git(folder, "commit", "--allow-empty", "-m", "Start");
}

test.each([
  ["bubblewrap", "run", ["workspace"]],
  ["off", "runApproved", ["workspace", "read", "write", "connect"]],
])("with the sandbox %s, a script reaches only so far", async (kind, how, expected) => {
  const { under, scratch, at } = await startSandboxed({ env: { REMIT_SANDBOX: kind } });
  const commands = await under();
  const listener = await startService((response) => response.end());
  write(scratch.at("sibling", "note.txt"), "private");
  const script = commands.script(
    attempts({
      workspace: "echo made > made.txt",
      read: `grep private ${scratch.at("sibling", "note.txt")}`,
      write: `echo x > ${scratch.at("sibling", "new.txt")}`,
      connect: `curl -sf ${listener.url}`,
    }),
  );
  expect(worked(await commands[how](script))).toEqual(expected);
  expect(read(at("made.txt"))).toBe("made\n");
  expect(existsSync(scratch.at("sibling", "new.txt"))).toBe(kind === "off");
  expect(listener.seen).toHaveLength(kind === "off" ? 1 : 0);
});

describe("a sandboxed command", () => {
  test("has the server's Node, no capabilities, and none of the server's variables or files", async () => {
    const { under, dataDir } = await startSandboxed();
    const { run, script } = await under();
    expect(await run("echo out; echo err > /dev/stderr; exit 3")).toEqual({
      ok: false,
      exitCode: 3,
      output: "out\nerr\n",
    });
    const steps = {
      node: `test "$(node -v)" = ${process.version}`,
      home: "touch ~/a",
      temp: "mktemp",
      capabilities: "grep -E '^Cap(Eff|Bnd):.*[1-9a-f]' /proc/self/status",
      variables: "cat /proc/[0-9]*/environ | grep -a VITEST",
      data: `ls ${dataDir}`,
      shadow: "ls /etc/shadow",
      system: "test -w /usr/bin",
      handles: "ls -l /proc/[0-9]*/fd/ | grep -E ' -> /(usr|etc)'",
    };
    expect(worked(await run(script(attempts(steps))))).toEqual(["node", "home", "temp"]);
    expect(worked(await run(script(attempts({ kept: "ls ~/a" }))))).toEqual([]);
  });

  test("never sees Remit's data or saved keys, even inside its workspace", async () => {
    const { under, scratch, addAgent, dataDir } = await startSandboxed();
    const home = scratch.root;
    const key = write(`${home}/.config/remit/person.json`, "{}");
    const sshKey = write(`${home}/.ssh/id_ed25519`, "key");
    const agent = await addAgent({ name: "wide", workspaces: [scratch.root], home });
    const { run, script } = await under({}, { agent, workspace: scratch.root });
    const steps = {
      workspace: "touch roots/made",
      data: `ls ${dataDir} | grep .`,
      plant: `touch ${dataDir}/planted`,
      key: `cat ${key}`,
      ssh: `cat ${sshKey}`,
      move: "mv .config others || mv data others",
    };
    expect(worked(await run(script(attempts(steps))))).toEqual(["workspace"]);
  });

  test("makes, changes and removes the temp paths that it names, and sees no others", async () => {
    const { under, scratch } = await startSandboxed();
    const { run, script } = await under();
    const temp = (name) => scratch.at("temp", name);
    for (const name of ["old.txt", "gone.txt", "tree/a.txt", "other.txt", "kept/a.txt"])
      write(temp(name), "old\n");
    const result = await run(
      `set -e; echo new > ${temp("new.txt")}; sed -i s/old/edited/ ${temp("old.txt")}; rm ${temp("gone.txt")}
       rm -r ${temp("tree")}; mkdir -p ${temp("a/b")}; cat ${temp("kept/a.txt")}
       ${script(`ls ${temp("")}; echo stray > ${temp("stray.txt")}`)}`,
    );
    expect(result).toMatchObject({ ok: true, output: "old\na\nkept\nnew.txt\nold.txt\n" });
    expect(readdirSync(temp("")).sort()).toEqual(["a", "kept", "new.txt", "old.txt", "other.txt"]);
    expect([read(temp("new.txt")), read(temp("old.txt")), existsSync(temp("a/b"))]).toEqual([
      "new\n",
      "edited\n",
      true,
    ]);
    expect((await run(`ls ${scratch.root} ..`)).output).not.toContain("temp");
    expect((await run(`mkdir -p ${scratch.root}; ${script(`ls ${scratch.root}`)}`)).output).toBe("roots\n");
  });

  test("never puts a stale temp folder over what someone else has written there", async () => {
    const { under, scratch, at } = await startSandboxed();
    const { run, script } = await under();
    const theirs = (name) => scratch.at("temp", "tree", name);
    write(theirs("a.txt"));
    for (const status of [1, 0]) {
      const waits = script(
        `touch started${status}; until [ -e go${status} ]; do sleep 0.02; done; exit ${status}`,
      );
      const running = run(`${waits} && rm -r ${theirs("")}`);
      await eventually(() => expect(existsSync(at(`started${status}`))).toBe(true));
      write(theirs(`new${status}.txt`), "theirs");
      write(at(`go${status}`));
      expect([(await running).ok, read(theirs(`new${status}.txt`))]).toEqual([false, "theirs"]);
    }
  });

  test("gets the paths that a person approved or granted, and no others", async () => {
    const { under, scratch, passSeconds, at } = await startSandboxed();
    const other = (name) => scratch.at("roots", "other", name);
    for (const name of ["open/a", "each/a", "closed/a"]) write(other(name), "text");
    symlinkSync(other("closed"), at("link"));
    const leave = (scope, conditions?) => ({
      resource: "filesystem",
      actions: ["read", "write"],
      scope,
      conditions,
    });
    const { run, runApproved, script } = await under({
      permissions: [leave([other("open"), "link"]), leave([other("each")], { requiresApproval: true })],
    });
    const tries = script(
      attempts({ open: `touch ${other("open/b")}`, each: `cat ${other("each/a")}`, closed: "cat link/a" }),
    );
    expect(worked(await run(tries))).toEqual(["open"]);
    expect(worked(await runApproved(`echo new > ${other("closed/b")}; ${tries}`))).toEqual(["open"]);
    expect(read(other("closed/b"))).toBe("new\n");
    passSeconds(86_401);
    expect(worked(await run(tries))).toEqual([]);
  });

  test.each([
    ["owner", false],
    ["admin", true],
  ])("reads outside the roots on the word of the %s: %s", async (who, reads) => {
    const remit = await startSandboxed();
    const { agent, scratch, at, publish } = remit;
    await publish("paths: { temp: [/var/tmp] }");
    const file = write(scratch.at("outside", "note.txt"), "private");
    write(at("read.sh"), `cat ${file}`);
    const permissions = [{ resource: "filesystem", actions: ["read"], scope: [file] }, PUSH];
    for (const [structured, text] of [
      [{ permissions }, "sh read.sh"],
      [{}, `cat ${file}`],
    ]) {
      const intent = await agent.open("Fix the failing unit tests", { structured });
      if (intent.approvalId) await remit[who].ok.post(`/approvals/${intent.approvalId}/approve`);
      const { id, approvalId } = await agent.act(intent, command(text, { execute: true }));
      if (approvalId) await remit[who].ok.post(`/approvals/${approvalId}/approve`);
      const { result } = await agent.ok.get(`/actions/${id}?wait=50`);
      expect(result.ok, `${text}: ${result.output}`).toBe(reads);
    }
  });
});

describe("constraints bind scripts:", () => {
  test("protected paths are read-only or hidden", async () => {
    const { under, at } = await startSandboxed();
    for (const name of [
      "migrations/1.sql",
      "migrations/next/2.sql",
      "a/b/yarn.lock",
      "a/keys/k",
      "src/a.ts",
      ".env",
    ])
      write(at(name), "text");
    const protect = (paths, access, except?) =>
      constraint({ type: "protect_paths", paths, access, except }).constraints;
    const { run, script } = await under({
      constraints: [
        ...protect(["migrations", "**/*.lock", ".env"], ["write", "delete"], ["migrations/next"]),
        ...protect(["**/keys"], ["read"]),
      ],
    });
    const steps = {
      source: "echo x > src/a.ts",
      reads: "cat migrations/1.sql a/b/yarn.lock .env",
      exception: "touch migrations/next/3.sql",
      migration: "echo x > migrations/1.sql",
      added: "touch migrations/2.sql",
      lock: "rm a/b/yarn.lock",
      key: "cat a/keys/k",
      moved: "mv a z",
    };
    expect(worked(await run(script(attempts(steps))))).toEqual(["source", "reads", "exception"]);
  });

  test.each([
    [{ type: "read_only" }, ["generated"]],
    [{ type: "only_paths", paths: ["src", "docs/*.md"] }, ["generated", "source", "page"]],
  ])("%j leaves generated folders writable", async (rule, expected) => {
    const { under, at } = await startSandboxed();
    for (const name of ["src/a.ts", "docs/a.md", "docs/a.png", "web/dist/a.js"]) write(at(name));
    const { run, script } = await under(constraint(rule));
    const steps = {
      generated: "touch web/dist/b.js",
      source: "touch src/b.ts",
      page: "echo x > docs/a.md",
      image: "echo x > docs/a.png",
      top: "touch new.txt",
    };
    expect(worked(await run(script(attempts(steps))))).toEqual(expected);
  });

  test("a command can still make and replace the single files that it may change", async () => {
    const { under, at } = await startSandboxed();
    for (const name of ["a.txt", "b.txt"]) write(at(name), "old");
    const { run, script } = await under(constraint({ type: "only_paths", paths: ["a.txt", "new/c.txt"] }));
    const tries = script(attempts({ neighbour: "echo x > b.txt" }));
    expect(await run(`sed -i s/old/new/ a.txt && mkdir new && echo c > new/c.txt && ${tries}`)).toMatchObject(
      { ok: true, output: "" },
    );
    expect(["a.txt", "b.txt", "new/c.txt"].map((name) => read(at(name)))).toEqual(["new", "old", "c\n"]);
  });
});

test("what a person changes where the sandbox cannot write is not held against the command", async () => {
  const { under, at, admin } = await startSandboxed();
  write(at("migrations/1.sql"));
  const { run, script, intent } = await under(
    constraint({ type: "protect_paths", paths: ["migrations"], access: ["write"] }),
  );
  const result = run(script("touch started; until [ -s migrations/1.sql ]; do sleep 0.05; done"));
  await expect.poll(() => existsSync(at("started")), { timeout: 20_000 }).toBe(true);
  write(at("migrations/1.sql"), "a person's");
  await result;
  const { items } = await admin.ok.get(`/intents/${intent.id}/events`);
  expect(items.find(({ type }) => type === "action.changed").facts).toMatchObject({
    attributed: 1,
    observed: 1,
  });
});

describe("in a repository", () => {
  test("scripts cannot change hooks or settings, and git itself works", async () => {
    const { under, at, workspace } = await startSandboxed();
    makeRepository(workspace);
    write(at(".claude/settings.json"), "{}");
    const { run, script } = await under();
    const steps = {
      commit: "git commit --allow-empty -m Script",
      notes: "touch .claude/notes.md",
      hook: "touch .git/hooks/pre-commit",
      config: "git config core.pager less",
      swap: "mv .git .old",
      settings: "echo x > .claude/settings.json",
      folder: "mv .claude .old",
    };
    expect(worked(await run(script(attempts(steps))))).toEqual(["commit", "notes"]);
    expect(await run("git config user.name Other && git add -A && git commit -qm Work")).toMatchObject({
      ok: true,
    });
    expect(git(workspace, "log", "-1", "--format=%an")).toBe("Other\n");
  });

  test("git switches a whole branch under a constraint, and a script is told what stopped it", async () => {
    const { under, workspace, at } = await startSandboxed();
    makeRepository(workspace);
    for (const branch of ["other", "main"]) {
      git(workspace, "checkout", "-B", branch);
      write(at("migrations/1.sql"), branch);
      git(workspace, "add", ".");
      git(workspace, "commit", "-m", branch);
    }
    const { run, script } = await under(
      constraint({ type: "protect_paths", paths: ["migrations"], access: ["write", "delete"] }),
    );
    expect([(await run("git checkout other")).ok, read(at("migrations/1.sql"))]).toEqual([true, "other"]);
    expect((await run(script("touch migrations/2.sql"))).output).toContain(
      "because of the constraint “As the rule says”",
    );
  });

  test("a linked worktree can commit, and a forged .git file mounts nothing", async () => {
    const { under, scratch, at } = await startSandboxed();
    const [main, linked] = [scratch.at("main"), scratch.at("roots", "linked")];
    makeRepository(main);
    git(main, "worktree", "add", linked);
    const inLinked = await under({}, { workspace: linked });
    const tries = inLinked.script(
      attempts({ hook: `touch ${main}/.git/hooks/a`, main: `touch ${main}/a`, file: "echo x > .git" }),
    );
    expect(await inLinked.run(`git commit --allow-empty -qm Linked && ${tries}`)).toMatchObject({
      ok: true,
      output: "",
    });
    expect(git(main, "log", "-1", "--format=%s", "linked")).toBe("Linked\n");

    write(at(".git"), `gitdir: ${main}/.git/worktrees/linked\n`);
    const { run, script } = await under();
    expect(worked(await run(script(attempts({ seen: `ls ${main}/.git` }))))).toEqual([]);
  });
});
