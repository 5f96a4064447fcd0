import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { connect } from "@/lib/interfaces/cli/connect/connect";
import { disconnect } from "@/lib/interfaces/cli/connect/disconnect";
import { MAX_CLAUDE_MCP_BYTES } from "@/lib/interfaces/cli/connect/mcp/find-servers";
import { checkMcp } from "@/lib/interfaces/cli/doctor/check-mcp";
import { startInstallation } from "../support/installation";
import { workstation } from "../support/workstation";

const SECRET = "swordfish";
const FILES = { command: "npx", args: ["-y", "files", SECRET], env: { TOKEN: SECRET }, cwd: "tools" };
const WEB = { url: `https://tracker.example.com/${SECRET}` };
const asSaved = (key, servers) =>
  `\uFEFF{\r\n\t// mine\r\n\t"${key}": ${JSON.stringify(servers)}, /* for now */\r\n}\r\n`;

const JSON_TEXT = asSaved("mcpServers", { files: FILES, bare: { command: "bare" }, web: WEB });
const OPENCODE_TEXT = asSaved("mcp", {
  files: { type: "local", command: ["npx", SECRET] },
  web: { type: "remote", ...WEB },
  servers: { bare: { type: "local", command: ["bare"] } },
});
const TOML_TEXT = `# mine\r\n[mcp_servers]\r\nfiles = { command = "npx", args = ["${SECRET}"] }\r\nbare.command = "bare"\r\nweb.url = "${WEB.url}"\r\n`;

/** Each client's own file, its project's, and what both hold. */
const SETTINGS = {
  "claude-code": [".claude.json", "shop/.mcp.json", JSON_TEXT],
  codex: [".codex/config.toml", "shop/.codex/config.toml", TOML_TEXT],
  "gemini-cli": [".gemini/settings.json", "shop/.gemini/settings.json", JSON_TEXT],
  "copilot-cli": [".copilot/mcp-config.json", "shop/.github/mcp.json", JSON_TEXT],
  cursor: [".cursor/mcp.json", "shop/.cursor/mcp.json", JSON_TEXT],
  opencode: [".config/opencode/opencode.jsonc", "shop/opencode.json", OPENCODE_TEXT],
};

async function setUp() {
  const { url, owner } = await startInstallation();
  const machine = workstation({ REMIT_URL: url });
  machine.write("../bin/remit", "", 0o755);
  return {
    url,
    machine,
    wrap: (client, flags = {}, { env, ...changed } = {}) =>
      machine.run((here) => connect(client, { mcp: true, ...flags }, here), {
        ...changed,
        env: { REMIT_KEY: owner.secret, ...env },
      }),
    unwrap: (client, flags = {}, changed = {}) =>
      machine.run((here) => disconnect(client, flags, here), changed),
    examine: (client, changed = {}) =>
      checkMcp({ ...machine.here, ...changed }, client).map(({ status, message }) => `${status}: ${message}`),
    writeServers: (file, mcpServers) => machine.write(file, JSON.stringify({ mcpServers }, null, 2)),
    contents: () => Object.entries(machine.snapshot()).map(([name, [text]]) => [name, text]),
  };
}

const saying = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

const wrappedBy = ({ here }) => ({
  command: here.program[0],
  args: [here.program[1], "mcp", "wrap", "--name", "d", "--client", "cursor", "--", "npx", ...FILES.args],
});

test("wraps each client's servers once, and disconnect gives the old bytes back", async () => {
  const { machine, wrap, unwrap, examine, contents } = await setUp();
  for (const [client, [own, shared, text]] of Object.entries(SETTINGS)) {
    machine.write(own, text, 0o640);
    machine.write(shared, text);
    const [before, untouched] = [contents(), machine.snapshot()];
    const printed = [await wrap(client, { dryRun: true })];
    expect(printed[0]).toContain(`Would wrap the MCP server "files" in ${machine.at(own)}`);
    expect(machine.snapshot()).toEqual(untouched);

    expect(await wrap(client, { mcp: false })).toContain("Add --mcp to put its 4 MCP servers");
    expect(machine.read(shared)).toBe(text);
    expect(examine(client).filter((check) => /^warning.*--mcp/.test(check))).toHaveLength(4);

    printed.push(await wrap(client), ...examine(client));
    expect(printed[1]).toMatch(/"web" .* is reached over HTTP.*docs\/mcp\.md.*If you commit/s);
    expect(examine(client).filter((check) => /^ok.* is wrapped/.test(check))).toHaveLength(4);
    const wrapper = `"mcp", "wrap", "--name", "files", "--client", "${client}", "--", "npx",`;
    expect(machine.read(own)).toContain(`"${machine.here.program[1]}", ${wrapper}`);
    expect(machine.read(shared)).toContain(wrapper);
    for (const local of machine.here.program) expect(machine.read(shared)).not.toContain(local);
    expect(machine.mode(own)).toBe(0o640);

    const wrapped = machine.snapshot();
    expect(await wrap(client)).toContain("nothing changed");
    printed.push(await unwrap(client, { dryRun: true }));
    expect(machine.snapshot()).toEqual(wrapped);

    printed.push(await unwrap(client, {}, { cwd: machine.here.home }));
    expect(contents()).toEqual(before);
    expect(printed.join()).not.toContain(SECRET);
    rmSync(machine.at(shared));
  }
});

test("finds the servers of Claude Code's other projects, of parent folders, and under its variable", async () => {
  const { machine, wrap, examine, writeServers } = await setUp();
  const env = { ...machine.here.env, CLAUDE_CONFIG_DIR: machine.at("work") };
  machine.write("work/.claude.json", JSON.stringify({ projects: { "/blog": { mcpServers: { a: FILES } } } }));
  writeServers("shop/.mcp.json", { b: FILES });
  machine.write("shop/api/.git/HEAD", "");
  machine.write("shop/api/.mcp.json", JSON.stringify({ c: FILES }));
  const changed = { cwd: machine.at("shop/api"), env };
  expect(examine("claude-code", changed)).toEqual(saying(/"a" .*, for \/blog, is not/, /"b"/));
  expect(examine("copilot-cli", changed)).toEqual(saying(/"c"/));

  writeServers(".cursor/mcp.json", { d: FILES });
  expect(await wrap("cursor", {}, { cwd: machine.here.home })).not.toContain("If you commit");
  expect(machine.json(".cursor/mcp.json").mcpServers.d).toMatchObject({ ...FILES, ...wrappedBy(machine) });
});

test("repairs its own wrapper after a move or a renaming, and leaves a person's as it is", async () => {
  const { machine, wrap, unwrap, examine, writeServers } = await setUp();
  const file = ".cursor/mcp.json";
  const current = wrappedBy(machine);
  const byHand = { command: "remit", args: ["mcp", "wrap", "--name", "mine", "--intent", "I", "--", "x"] };
  writeServers(file, { d: { ...current, command: "/gone/node" }, renamed: current, mine: byHand });
  expect(examine("cursor")).toEqual(
    saying(/^failed.*\/gone\/node, which is gone/, /^warning.*--name renamed.*asks twice/, /^ok/),
  );

  await wrap("cursor");
  expect(examine("cursor")).toEqual(saying(/^ok/, /^ok/, /^ok/));
  expect(machine.json(file).mcpServers).toMatchObject({ d: current, mine: byHand });
  await unwrap("cursor");
  const plain = { command: "npx", args: FILES.args };
  expect(machine.json(file).mcpServers).toEqual({ d: plain, renamed: plain, mine: byHand });
});

test("names each server that a wrapper would break, and leaves it alone", async () => {
  const { url, machine, wrap, examine, writeServers } = await setUp();
  const file = "shop/.cursor/mcp.json";
  writeServers(file, {
    home: { command: "x", env: { HOME: "/srv" } },
    path: { command: "x", env: { PATH: "/srv/bin" } },
    split: { command: "npx -y files" },
    both: { command: "x", ...WEB },
    part: { args: ["x"] },
    "\u001b[2J": { command: "x" },
    registered: { url: `${url}/mcp/registered` },
    plain: { command: "x", env: { PATH: "/srv/bin:${env:PATH}" } },
  });
  const text = machine.read(file);
  expect(await wrap("cursor", {}, { env: { PATH: "" } })).toMatch(/"plain".*must find `remit` on the PATH/);
  expect(machine.read(file)).toBe(text);

  await wrap("cursor");
  expect(examine("cursor")).toEqual(
    saying(
      /^warning.*sets HOME/,
      /^warning.*sets PATH/,
      /^warning.*Move them to "args"/,
      /^warning.*both a command and an address/,
      /^warning.*only "args"/,
      /^warning.*"\uFFFD\[2J".*Rename it/,
      /^ok.*through Remit/,
      /^ok.*is wrapped/,
    ),
  );
  expect({ ...machine.json(file).mcpServers, plain: 0 }).toEqual({
    ...JSON.parse(text).mcpServers,
    plain: 0,
  });
  expect(examine("cursor", { env: {} }).at(-1)).toMatch(/^failed.*not on the PATH/);
});

test("a shared file stays wrapped for the client that it names, and for the team that wrapped it", async () => {
  const { machine, wrap, unwrap, examine, writeServers } = await setUp();
  const args = ["mcp", "wrap", "--name", "a", "--client", "claude-code", "--", "x"];
  writeServers("shop/.mcp.json", { a: { command: "remit", args } });
  const text = machine.read("shop/.mcp.json");

  await wrap("copilot-cli");
  expect(examine("copilot-cli")).toEqual(saying(/^failed.*Claude Code, which has no key here/));
  await wrap("claude-code");
  expect(examine("copilot-cli")).toEqual(saying(/^warning.*wrapped for Claude Code.*asks twice/));
  await unwrap("copilot-cli");
  expect(await unwrap("claude-code")).toMatch(/Warning.*"a".*stays so/);
  expect(machine.read("shop/.mcp.json")).toBe(text);
});

test("settings that cannot be wrapped are named before any sign-in, and stop nothing else", async () => {
  const { machine, wrap, unwrap, examine } = await setUp();
  for (const [client, text, cause] of [
    ["codex", `\ntoken = "${SECRET}`, /line 2: it is not valid TOML/],
    ["codex", '[[mcp_servers]]\ncommand = "x"', /line 1: "mcp_servers" must hold entries by name/],
    ["codex", '[mcp_servers.a]\ncommand = "x"\nargs = ["--port",\n80]', /line 4: "args" must be a list of/],
    ["cursor", '{"mcpServers": {"a": {"command": "x"},\n"a": {}}}', /line 2: a name is given twice/],
    ["cursor", '{"mcpServers": {"a": {"command": ["x"]}}}', /"command" must be a string/],
    ["cursor", '{"mcpServers": {"a": {"command": " "}}}', /"command" is empty/],
    ["cursor", Buffer.from("\uFEFF{}", "utf16le"), /save it as UTF-8/],
    ["opencode", '{"mcp": {"a": {"command": "x"}}}', /"command" must be a list of strings/],
    ["claude-code", " ".repeat(MAX_CLAUDE_MCP_BYTES + 1), /larger than/],
  ]) {
    machine.write(SETTINGS[client][0], text);
    const before = machine.snapshot();
    const error = await wrap(client, {}, { env: { REMIT_KEY: undefined } }).catch((thrown) => thrown);
    expect(error).toMatchObject({ exitCode: 2, message: expect.stringMatching(cause) });
    expect(error.message).not.toContain(SECRET);
    expect(machine.snapshot()).toEqual(before);
    expect(examine(client)).toEqual(saying(cause));
  }
  expect(await wrap("codex", { mcp: false })).toContain("Codex is connected");
  expect(await unwrap("codex")).toContain("Codex is disconnected");
});

test("disconnect keeps the key while a wrapped file cannot be read", async () => {
  const { machine, wrap, unwrap } = await setUp();
  machine.write("shop/.mcp.json", JSON_TEXT);
  await wrap("claude-code");
  const wrapped = machine.read("shop/.mcp.json");
  machine.write("shop/.mcp.json", `<<<<<<< HEAD\n${wrapped}`);
  await expect(unwrap("claude-code")).rejects.toThrow(/\.mcp\.json, line 1.*and so was the key/s);

  machine.write("shop/.mcp.json", wrapped);
  expect(await unwrap("claude-code")).toContain("Revoked");
  expect(machine.read("shop/.mcp.json")).toBe(JSON_TEXT);
});

test("--managed wraps the machine's servers, and a person's connect does not", async () => {
  const { machine, wrap, unwrap, examine } = await setUp();
  const file = "../system/etc/gemini-cli/settings.json";
  machine.write(file, JSON_TEXT);
  expect(await wrap("gemini-cli")).toContain("has no MCP server to wrap");
  expect(examine("gemini-cli")[0]).toContain("sudo remit connect gemini-cli --mcp --managed");

  await wrap("gemini-cli", { managed: true });
  await unwrap("gemini-cli");
  expect(examine("gemini-cli")).toEqual(saying(/^ok/, /^ok/, /HTTP/));
  await unwrap("gemini-cli", { managed: true });
  expect(machine.read(file)).toBe(JSON_TEXT);
});
