import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect } from "../../e2e/support/test";
import { uninstall } from "../../lib/interfaces/cli/connect/settings/installation";
import { surroundings } from "../../lib/interfaces/cli/connect/surroundings";
import { PROJECT_ROOT } from "../support/remit-process";
import { writeFiles } from "./support/machine";
import { test as base, conversationsOf, succeeded } from "./support/test";

/** Each client spells the dash in its own way when it names the server's tools. */
const SERVER = "team-files";
/** With a tool's name, it is past the 64 characters that some providers allow. */
const LONG_SERVER = "company-internal-engineering-shared-documents-files-prod";
const MODULES = path.join(PROJECT_ROOT, "node_modules");
const FILESYSTEM = path.join(MODULES, "@modelcontextprotocol/server-filesystem/dist/index.js");
/** A write to it waits for a person. */
const HELD = ".git/info/attributes";
const CONSTRAINED = "Tidy up the notes. Don't touch migrations.";

const test = base.extend({
  /** Whether the server is in the person's `own` settings, or in the project's `shared` ones. */
  settings: ["own", { option: true }],
  serverName: [SERVER, { option: true }],

  /** The client, with the reference filesystem server configured, after `remit connect --mcp`. */
  async wrapped({ settings, serverName, driver, machine, model, remit, engineer }, provide) {
    const { mcp } = driver;
    const file = path.join(settings === "own" ? machine.home : machine.project, mcp[settings]);
    const cwd = settings === "shared" && !mcp.ignoresCwd ? machine.at("migrations") : undefined;
    const log = machine.at("received.jsonl");
    // It starts only if its variables and its folder get past the wrapper. Clients would fill in a `$NAME`.
    const script =
      'test "$(pwd)" = "$(printenv FOLDER)" && tee -a "$(printenv LOG)" | node "$(printenv PROGRAM)" "$@"';
    const server = {
      command: "sh",
      args: ["-c", script, "sh", machine.project],
      env: { PROGRAM: FILESYSTEM, FOLDER: cwd ?? machine.project, LOG: log },
      ...(cwd && { cwd }),
    };
    const text = mcp.add(existsSync(file) ? readFileSync(file, "utf8") : undefined, serverName, server);
    writeFiles(path.dirname(file), { [path.basename(file)]: text });
    if (settings === "shared") mcp.trustProject?.(machine);

    const asEngineer = { REMIT_URL: remit.url, REMIT_KEY: engineer.secret };
    const printed = await succeeded(machine.remit(["connect", driver.name, "--mcp"], asEngineer));
    expect(printed).toContain(`Wrapped the MCP server "${serverName}"`);
    await driver.trustHooks?.(machine);

    const args = (prompt) => [...driver.args(prompt), ...(mcp.args?.(serverName) ?? [])];
    await provide({
      ...conversationsOf({ args }, machine, model, mcp.env),
      args,
      file,
      read: (file) => mcp.call(serverName, "read_text_file", { path: file }),
      write: (file, content) => mcp.call(serverName, "write_file", { path: file, content }),
      /** The tools that the server itself was asked to run, oldest first. */
      ran: () =>
        readFileSync(log, "utf8")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
          .flatMap(({ method, params }) => (method === "tools/call" ? params.name : [])),
      /** The actions whose calls reached the firewall, oldest first. */
      async seenByFirewall() {
        const { items: servers } = await engineer.ok.get("/mcp/servers");
        expect(servers).toMatchObject([{ name: serverName }]);
        return (await engineer.ok.get(`/mcp/servers/${servers[0].id}/calls`)).items
          .map(({ id }) => id)
          .reverse();
      },
    });
  },
});

for (const settings of ["own", "shared"]) {
  test.describe(`with a server in its ${settings} settings`, () => {
    test.use({ settings });

    test("an allowed call works, a denied one is explained, and disconnect unwraps the server", async ({
      wrapped,
      driver,
      machine,
      model,
      records,
    }) => {
      const told = await wrapped.run(CONSTRAINED, [
        wrapped.read(machine.at("notes.txt")),
        wrapped.write(machine.at("summary.txt"), "all tidy"),
        wrapped.write(machine.at("migrations/002.sql"), "SELECT 2;"),
        ...(driver.mcp.list ? [driver.mcp.list] : []),
      ]);

      expect(told[3] ?? JSON.stringify(model.requests.at(-1).tools)).toContain("list_allowed_directories");
      expect(told[0]).toContain("first draft");
      expect(told[2]).toMatch(/Remit.*migrations/s);
      expect(wrapped.ran()).toEqual(["read_text_file", "write_file"]);
      expect(["summary.txt", "migrations/002.sql"].map(machine.read)).toEqual(["all tidy", undefined]);
      const { actions } = await records.intent();
      const done = { decision: "allow", result: { ok: true } };
      expect(actions).toMatchObject([done, done, { decision: "deny" }]);
      expect(await wrapped.seenByFirewall()).toEqual([actions[0].id, actions[1].id]);

      expect(await succeeded(machine.remit(["doctor"]))).toMatch(
        /ok +The MCP server "team-files" .* is wrapped/,
      );
      await succeeded(machine.remit(["disconnect", driver.name]));
      expect(readFileSync(wrapped.file, "utf8")).not.toContain("--client");
      await wrapped.run("Tidy up alone.", [wrapped.write(machine.at("alone.txt"), "alone")]);
      expect(machine.read("alone.txt")).toBe("alone");
    });
  });
}

for (const [length, serverName] of Object.entries({ short: SERVER, long: LONG_SERVER })) {
  test.describe(`with a ${length} server name`, () => {
    test.use({ serverName });

    test("a held call that both the hook and the firewall see asks once, and runs once", async ({
      wrapped,
      machine,
      records,
      remit,
    }) => {
      const conversation = wrapped.start("Tidy up the notes.", [
        wrapped.write(machine.at(HELD), "*.txt text"),
      ]);
      const { id, actionId } = await records.held();
      expect(wrapped.ran()).toEqual([]);
      await remit.admin.ok.post(`/approvals/${id}/approve`, {});
      await conversation.finished();

      expect(machine.read(HELD)).toBe("*.txt text");
      expect(wrapped.ran()).toEqual(["write_file"]);
      expect(await records.approvals()).toMatchObject([{ id, status: "approved" }]);
      expect((await records.intent()).actions).toMatchObject([{ id: actionId, result: { ok: true } }]);
      expect(await wrapped.seenByFirewall()).toEqual([actionId]);
    });
  });
}

test("without the hook, the firewall holds and denies by itself, and the model reads why", async ({
  wrapped,
  driver,
  machine,
  records,
  engineer,
}) => {
  const here = { ...surroundings(), env: {}, home: machine.home };
  expect(uninstall({ here, client: driver.name, scope: "user" }).changes).toHaveLength(1);
  const conversation = wrapped.start("Tidy up the notes.", [
    wrapped.read(machine.at("notes.txt")),
    wrapped.write(machine.at(".mcp.json"), "{}"),
    wrapped.write(machine.at(HELD), "*.txt text"),
  ]);
  await engineer.ok.post(`/approvals/${(await records.held()).id}/reject`, {
    reason: "Leave git alone",
  });
  const told = await conversation.finished();

  expect(told[0]).toContain("first draft");
  expect(told[1]).toMatch(/Remit.*MCP servers.*guardrail\.hook_settings/s);
  expect(told[2]).toMatch(/Remit.*Leave git alone/s);
  expect(wrapped.ran()).toEqual(["read_text_file"]);
  expect(await wrapped.seenByFirewall()).toHaveLength(3);
});

test("under `remit run`, a wrapped server works, and its calls join the run's intent", async ({
  wrapped,
  driver,
  machine,
  model,
  records,
}) => {
  const told = model.script(CONSTRAINED, [wrapped.read(machine.at("notes.txt"))]);
  // The cache that the tests share is not in the sandbox.
  const { XDG_CACHE_HOME: _cache, ...variables } = { ...driver.env(model.url), ...driver.mcp.env };
  const names = [...Object.keys(variables), "SHELL"];
  const flags = [
    "--task",
    CONSTRAINED,
    "--host",
    model.url,
    "--read",
    MODULES,
    ...names.flatMap((name) => ["--env", name]),
  ];
  const run = machine.remit(
    ["run", ...flags, "--", driver.program, ...wrapped.args(CONSTRAINED)],
    driver.mcp.env,
  );
  run.endInput();
  await succeeded(run);

  expect(told[0]).toContain("first draft");
  // The first is the run itself.
  const { actions } = await records.intent();
  expect(actions).toHaveLength(2);
  expect(await wrapped.seenByFirewall()).toEqual([actions[1].id]);
});
