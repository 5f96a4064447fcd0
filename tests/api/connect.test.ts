import { chmodSync, existsSync, lstatSync, mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { connect } from "@/lib/interfaces/cli/connect/connect";
import { disconnect } from "@/lib/interfaces/cli/connect/disconnect";
import { MAX_SETTINGS_BYTES } from "@/lib/interfaces/cli/connect/file-changes";
import { login, logout } from "@/lib/interfaces/cli/connect/login";
import { startInstallation } from "../support/installation";
import { runRemit } from "../support/remit-process";
import { stoppedServerUrl, workstation } from "../support/workstation";

const FILES = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/hooks.json",
  "gemini-cli": ".gemini/settings.json",
  "copilot-cli": ".copilot/hooks/remit.json",
  cursor: ".cursor/hooks.json",
  opencode: ".config/opencode/plugins/remit.js",
};
const CLAUDE = FILES["claude-code"];
const KEY_FILE = ".config/remit/claude-code.json";
const AS_SAVED = '\uFEFF{\r\n\t// mine\r\n\t"hooks": { },\r\n\t"model": "opus", /* for now */\r\n}\r\n';

const connecting =
  (client = "claude-code", flags = {}) =>
  (here) =>
    connect(client, flags, here);
const disconnecting =
  (client = "claude-code", flags = {}) =>
  (here) =>
    disconnect(client, flags, here);

async function setUp() {
  const server = await startInstallation();
  const machine = workstation({ REMIT_URL: server.url });
  return {
    ...server,
    machine,
    byToken: { env: { REMIT_KEY: server.owner.secret } },
    byBrowser: { onCode: (code) => server.owner.ok.post(`/sign-ins/${code}/confirm`, {}) },
    savedCaller: (file = KEY_FILE) => server.as(machine.json(file).key),
    connected: async () =>
      (await server.admin.ok.get("/agents")).items.filter(({ name }) => / on /.test(name)),
  };
}

describe("connect", () => {
  test("signs in by browser, and a second run changes nothing", async () => {
    const { machine, owner, byBrowser, connected, savedCaller, eventCount } = await setUp();
    machine.write(CLAUDE, AS_SAVED, 0o640);
    expect(await machine.run(connecting(), byBrowser)).toContain("Prompts are trusted");
    expect(await connected()).toMatchObject([
      { ownerId: owner.id, location: "remote", mode: "enforce", trustPrompts: true, keys: [{}] },
    ]);
    expect(await savedCaller().ok.get("/me")).toMatchObject({ role: "agent" });
    expect([KEY_FILE, ".config/remit", CLAUDE].map(machine.mode)).toEqual([0o600, 0o700, 0o640]);
    expect(machine.read(CLAUDE)).not.toContain(savedCaller().secret);

    const [files, events] = [machine.snapshot(), eventCount()];
    expect(await machine.run(connecting(), { env: { REMIT_URL: undefined } })).toContain("nothing changed");
    expect([machine.snapshot(), eventCount()]).toEqual([files, events]);

    const caller = savedCaller();
    await machine.run(disconnecting());
    expect(machine.read(CLAUDE)).toBe(AS_SAVED);
    expect(Object.keys(machine.snapshot())).toEqual([`home/${CLAUDE}`]);
    expect((await caller.get("/me")).status).toBe(401);
  });

  test("each client gets its own file, which disconnect removes with the folders made for it", async () => {
    const { machine, byToken, owner } = await setUp();
    for (const [client, file] of Object.entries(FILES)) {
      expect(await machine.run(connecting(client), byToken)).toContain("REMIT_KEY overrides");
      expect(machine.read(file)).toContain(machine.here.program[1]);
      expect(JSON.stringify(machine.snapshot())).not.toContain(owner.secret);
      expect(await machine.run(connecting(client), byToken)).toContain("nothing changed");
      await machine.run(disconnecting(client));
      expect(machine.snapshot()).toEqual({});
      expect(existsSync(machine.at(file, ".."))).toBe(false);
    }
  });

  test("follows each client's variable, and disconnect finds the file without it", async () => {
    const { machine, byToken } = await setUp();
    for (const [client, variable, file] of [
      ["claude-code", "CLAUDE_CONFIG_DIR", "settings.json"],
      ["codex", "CODEX_HOME", "hooks.json"],
      ["gemini-cli", "GEMINI_CLI_HOME", ".gemini/settings.json"],
      ["copilot-cli", "COPILOT_HOME", "hooks/remit.json"],
      ["opencode", "XDG_CONFIG_HOME", "opencode/plugins/remit.js"],
    ]) {
      await machine.run(connecting(client), { env: { ...byToken.env, [variable]: machine.at("work") } });
      expect(machine.read(`work/${file}`)).toContain("remit.cjs");
      await machine.run(disconnecting(client));
      expect(machine.snapshot()).toEqual({});
    }
  });

  test("an engineer's shadow mode and local roots wait for an admin, and are asked for once", async () => {
    const { machine, byToken, admin, connected, eventCount } = await setUp();
    const asking = connecting("codex", { shadow: true, local: true, root: ["."] });
    expect(await machine.run(asking, byToken)).toMatch(/Enforcing.*Remote.*waits for an admin.*\/hooks/s);
    const events = eventCount();
    expect(await machine.run(asking, byToken)).toMatch(/nothing changed.*waits for an admin/s);
    expect(eventCount()).toBe(events);

    const [{ id }] = (await admin.ok.get("/approvals?status=pending")).items;
    await admin.ok.post(`/approvals/${id}/approve`, {});
    expect(await machine.run(asking, byToken)).toMatch(/nothing changed.*Shadow mode.*Local/s);
    await machine.run(connecting("codex", { enforce: true }), byToken);
    expect(await connected()).toMatchObject([
      { mode: "enforce", location: "local", workspaces: [machine.here.cwd], keys: [{}] },
    ]);
  });

  test("an admin's agent is local, and in CI its prompts are not trusted", async () => {
    const { machine, admin, connected } = await setUp();
    await machine.run(connecting(), { env: { REMIT_KEY: admin.secret, CI: "true" } });
    expect(await connected()).toMatchObject([
      { location: "local", workspaces: [machine.here.home], trustPrompts: false },
    ]);
  });

  test("an agent's key is saved as it is, and is left working by disconnect", async () => {
    const { machine, agent, eventCount } = await setUp();
    const [withKey, events] = [{ env: { REMIT_KEY: agent.secret } }, eventCount()];
    await expect(machine.run(connecting("cursor", { shadow: true }), withKey)).rejects.toThrow(
      "cannot change",
    );
    await machine.run(connecting(), withKey);
    expect(machine.json(KEY_FILE).key).toBe(agent.secret);
    expect(await machine.run(disconnecting())).toContain("not revoked");
    expect(eventCount()).toBe(events);
  });

  test("a revoked or damaged key is replaced, and a saved key goes to no other server", async () => {
    const { machine, byToken, savedCaller, connected } = await setUp();
    await machine.run(connecting(), byToken);
    await savedCaller().ok.post("/me/disconnect", {});
    await machine.run(connecting(), byToken);
    await savedCaller().ok.get("/me");
    machine.write(KEY_FILE, "{");
    await machine.run(connecting(), byToken);
    expect(await connected()).toHaveLength(1);

    // Only the first server knows the old key, so it would have been accepted under another name for that server.
    const { port } = new URL(machine.json(KEY_FILE).url);
    await expect(machine.run(connecting("claude-code", { url: `http://localhost:${port}` }))).rejects.toThrow(
      "asked for a sign-in",
    );
  });

  test("a refused sign-in, a refused token and a dry run each change nothing", async () => {
    const { machine, owner, eventCount, connected } = await setUp();
    machine.write(CLAUDE, '{"env": {"API_KEY": "hunter2"}}');
    const [files, events] = [machine.snapshot(), eventCount()];
    const preview = await machine.run(connecting("claude-code", { dryRun: true }));
    expect(preview).toMatch(/Would sign in.*Would change.*PreToolUse/s);
    expect(preview).not.toContain("hunter2");
    expect(eventCount()).toBe(events);

    const onCode = (code) => owner.ok.post(`/sign-ins/${code}/refuse`, {});
    await expect(machine.run(connecting(), { onCode })).rejects.toThrow("refused");
    await expect(machine.run(connecting(), { env: { REMIT_KEY: "wrong" } })).rejects.toThrow(
      "refuses REMIT_KEY",
    );
    expect([machine.snapshot(), await connected()]).toEqual([files, []]);
  });

  test("keeps a link, and what was changed between connect and disconnect", async () => {
    const { machine, byToken } = await setUp();
    machine.write("dotfiles/claude.json", '{\n  "model": "opus"\n}\n');
    mkdirSync(machine.at(".claude"));
    symlinkSync("../dotfiles/claude.json", machine.at(CLAUDE));
    await machine.run(connecting(), byToken);
    machine.write(CLAUDE, machine.read("dotfiles/claude.json").replace("opus", "haiku"));

    const moved = { ...byToken, program: ["/opt/node", "/cache/_npx/1/bin/remit.cjs"] };
    expect(await machine.run(connecting(), moved)).toContain("cache that may be emptied");
    expect(machine.json(CLAUDE).hooks.PreToolUse).toMatchObject([
      { hooks: [{ command: expect.stringMatching(/^\/opt/) }] },
    ]);
    await machine.run(disconnecting());
    expect(machine.read("dotfiles/claude.json")).toBe('{\n  "model": "haiku"\n}\n');
    expect(lstatSync(machine.at(CLAUDE)).isSymbolicLink()).toBe(true);
  });

  test("disconnect keeps the key while the hook cannot be taken out, and works with the server gone", async () => {
    const { machine, byToken } = await setUp();
    await machine.run(connecting(), byToken);
    const installed = machine.read(CLAUDE);
    machine.write(CLAUDE, `${installed}}`);
    await expect(machine.run(disconnecting())).rejects.toThrow(/not valid JSON.*so was the key/s);
    machine.write(CLAUDE, installed);

    machine.write(KEY_FILE, JSON.stringify({ ...machine.json(KEY_FILE), url: await stoppedServerUrl() }));
    expect(await machine.run(disconnecting())).toMatch(
      /could not be revoked.*cannot be reached.*is disconnected/s,
    );
    expect(machine.snapshot()).toEqual({});
  });
});

test("settings that cannot be merged are named, before any sign-in", async () => {
  const { machine } = await setUp();
  for (const [content, message, client = "claude-code"] of [
    ['{\n"a": 1\n"b": 2}', "line 3: it is not valid JSON (comma expected)"],
    ["[]", "line 1: it must hold a JSON object"],
    ['{\n"hooks": null}', 'line 2: "hooks" must be an object'],
    ['{"hooks": {\r\n"PreToolUse": {}}}', 'line 2: "PreToolUse" must be a list'],
    ['{"hooks": {},\n"hooks": {}}', 'line 2: "hooks" is given twice'],
    ['{"hooks": {"SessionEnd": [],\n"SessionEnd": []}}', 'line 2: "SessionEnd" is given twice'],
    [Buffer.from("\uFEFF{}", "utf16le"), "line 1: it is UTF-16"],
    [Buffer.from('{\n"a": "é"}', "latin1"), "line 2: it is not UTF-8"],
    ["[".repeat(100_000), "nested too deeply"],
    [" ".repeat(MAX_SETTINGS_BYTES + 1), "larger than"],
    ['{"version": 2}', '"version" must be 1', "cursor"],
    ["export const Mine = 1;", "not Remit's plugin", "opencode"],
  ]) {
    machine.write(FILES[client], content);
    const files = machine.snapshot();
    const error = await machine.run(connecting(client)).catch((thrown) => thrown);
    expect(error.message).toContain(machine.at(FILES[client]));
    expect(error.message).toContain(message);
    expect([error.exitCode, machine.snapshot()]).toEqual([2, files]);
  }
});

describe("--managed", () => {
  const SUDO = { uid: 0, env: { SUDO_USER: "dev" } };

  test.each([
    ["linux", "claude-code", "etc/claude-code/managed-settings.json"],
    ["darwin", "claude-code", "Library/Application Support/ClaudeCode/managed-settings.json"],
    ["darwin", "codex", "etc/codex/hooks.json"],
    ["linux", "gemini-cli", "etc/gemini-cli/settings.json"],
    ["linux", "copilot-cli", "etc/github-copilot/policy.d/remit.json"],
    ["darwin", "cursor", "Library/Application Support/Cursor/hooks.json"],
    ["linux", "opencode", "etc/opencode/opencode.json"],
  ])("on %s, %s gets %s and nobody gets a key", async (platform, client, file) => {
    const machine = workstation();
    await machine.run(connecting(client, { managed: true }), { ...SUDO, platform });
    expect(machine.read(`../system/${file}`)).toMatch(/remit\.c?js/);
    expect([file, `${file}/..`].map((name) => machine.mode(`../system/${name}`))).toEqual([0o644, 0o755]);
    expect(Object.keys(machine.snapshot()).filter((name) => name.startsWith("home"))).toEqual([]);
    await machine.run(disconnecting(client, { managed: true }), { ...SUDO, platform });
    expect(machine.snapshot()).toEqual({});
  });

  test("each person then needs only a key, and never sudo", async () => {
    const { machine, byToken } = await setUp();
    await machine.run(connecting(), byToken);
    await expect(machine.run(connecting("codex", { managed: true, shadow: true }))).rejects.toThrow(
      "only the hook",
    );
    await machine.run(connecting("claude-code", { managed: true }), SUDO);
    await expect(machine.run(connecting(), SUDO)).rejects.toThrow("without sudo");
    await machine.run(connecting());
    expect([CLAUDE, KEY_FILE].map((file) => existsSync(machine.at(file)))).toEqual([false, true]);
    expect(await machine.run(disconnecting())).toContain("machine-wide hook remains");
  });

  test("warns of a program that other users cannot run", async () => {
    const machine = workstation();
    machine.write("remit.cjs", "");
    chmodSync(machine.at("."), 0o700);
    const program = [process.execPath, machine.at("remit.cjs")];
    expect(await machine.run(connecting("codex", { managed: true }), { program })).toContain(
      `cannot run ${program[1]}`,
    );
  });
});

test("login saves a person's token, and logout revokes it", async () => {
  const { machine, owner, byBrowser, savedCaller } = await setUp();
  await machine.run((here) => login({}, here), byBrowser);
  const caller = savedCaller(".config/remit/person.json");
  expect(await caller.ok.get("/me")).toMatchObject({ id: owner.id });
  expect(await machine.run((here) => login({}, here))).toContain("already signed in");
  await machine.run(logout);
  expect([(await caller.get("/me")).status, machine.snapshot()]).toEqual([401, {}]);
});

test("the program takes the flags, and exits with 2 on bad input", async () => {
  const { machine, owner, connected } = await setUp();
  const { env, cwd, systemRoot } = machine.here;
  const remit = (...args) =>
    runRemit(["connect", ...args, "--system-root", systemRoot], { ...env, REMIT_KEY: owner.secret }, { cwd })
      .exited;
  const results = await Promise.all([
    remit("codex", "--no-trust-prompts", "--root", ".", "--root", "~"),
    remit("emacs"),
    remit("cursor", "--url", "localhost:7340"),
    remit("cursor", "--root", "missing"),
  ]);
  expect(results.map(({ status, stderr }) => [status, stderr.slice(0, 16)])).toEqual([
    [0, ""],
    [2, '"emacs" is not a'],
    [2, "--url must be an"],
    [2, "--root must name"],
  ]);
  expect(await connected()).toMatchObject([{ trustPrompts: false, workspaces: [cwd, env.HOME] }]);
});
