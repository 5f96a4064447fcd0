// The official clients, the reference servers and the built `remit mcp wrap`.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { describe, expect, onTestFinished, test } from "vitest";
import { serveMcp } from "../support/conforming-server";
import { createShop } from "../support/either-era-server.mjs";
import { eventually } from "../support/eventually";
import { startInstallation } from "../support/installation";
import { actionsOf, waitingApproval } from "../support/mcp";
import { mcpProgram, startEverythingServer } from "../support/reference-servers";
import { PROJECT_ROOT, runRemit } from "../support/remit-process";

const SHOP = path.join(PROJECT_ROOT, "tests", "support", "either-era-server.mjs");
const INFO = { name: "test", version: "1.0.0" };

const textOf = ({ content }) => content.map(({ text }) => text).join("\n");
const settingsOf = ({ url, agent }) => ({ REMIT_URL: url, REMIT_KEY: agent.secret });
const bare = (...args) => new StdioClientTransport({ command: process.execPath, args, stderr: "ignore" });

const wrapped = (remit, command, flags = []) =>
  new StdioClientTransport({
    command: process.execPath,
    args: [path.join(PROJECT_ROOT, "bin", "remit.cjs"), "mcp", "wrap", "--name", "any", ...flags].concat(
      "--",
      process.execPath,
      command,
    ),
    env: settingsOf(remit),
    cwd: remit.workspace,
    stderr: "ignore",
  });

async function registered({ admin, agent }, url) {
  const upstream = await admin.ok.post("/mcp/upstreams", { name: "any", url });
  const requestInit = { headers: { authorization: `Bearer ${agent.secret}` } };
  return new StreamableHTTPClientTransport(new URL(upstream.url), { requestInit });
}

async function connect(transport, client = new Client(INFO)) {
  await client.connect(transport);
  onTestFinished(() => client.close());
  return Object.assign(client, {
    call: (name, given = {}, options?) => client.callTool({ name, arguments: given }, options),
  });
}

test.each([
  ["current", Client],
  ["older", OlderClient],
])("the filesystem server's tools are file effects, with the %s client", async (_which, Kind) => {
  const remit = await startInstallation();
  const at = (name) => path.join(remit.workspace, name);
  writeFileSync(at("notes.md"), "First draft");
  const intent = await remit.agent.open("Tidy the notes. Don't touch secrets.txt.");
  const command = [mcpProgram("server-filesystem"), remit.workspace];
  const client = await connect(wrapped(remit, command, ["--intent", intent.id]), new Kind(INFO));

  expect(await client.listTools()).toEqual(
    await (await connect(bare(...command), new Kind(INFO))).listTools(),
  );
  expect(textOf(await client.call("read_text_file", { path: at("notes.md") }))).toBe("First draft");
  await client.call("write_file", { path: at("notes.md"), content: "Tidy" });
  expect(readFileSync(at("notes.md"), "utf8")).toBe("Tidy");

  const denied = await client.call("write_file", { path: "secrets.txt", content: "x" });
  expect([denied.isError, existsSync(at("secrets.txt"))]).toEqual([true, false]);
  expect(textOf(denied)).toContain("secrets.txt");
  expect(textOf(await client.call("write_file", { path: at("notes.md") }))).toContain("content");
  const { items } = await remit.admin.ok.get(`/intents/${intent.id}/actions`);
  expect(items.map(({ decision }) => decision).sort()).toEqual(["allow", "allow", "deny", "deny"]);
});

describe.each([
  ["stdio", (remit) => wrapped(remit, [mcpProgram("server-everything")])],
  ["HTTP", async (remit) => registered(remit, await startEverythingServer())],
])('the "everything" server over %s', (_transport, reach) => {
  test("sends progress, asks for sampling and input, and serves prompts and resources", async () => {
    const remit = await startInstallation();
    const asked = new Client(INFO, { capabilities: { sampling: {}, elicitation: {} } });
    const sample = { role: "assistant", model: "m", content: { type: "text", text: "A sampled line" } };
    asked.setRequestHandler("sampling/createMessage", () => sample);
    asked.setRequestHandler("elicitation/create", () => ({ action: "decline" }));
    const client = await connect(await reach(remit), asked);

    expect(textOf(await client.call("get-sum", { a: 2, b: 3 }))).toContain("5");
    const steps = [];
    const onprogress = ({ progress }) => steps.push(progress);
    await client.call("trigger-long-running-operation", { duration: 0.6, steps: 3 }, { onprogress });
    // The client may take the answer before the progress that came with it.
    expect(steps.slice(0, 2)).toEqual([1, 2]);
    expect(textOf(await client.call("trigger-sampling-request", { prompt: "Hi" }))).toContain(
      "A sampled line",
    );
    expect(textOf(await client.call("trigger-elicitation-request"))).toContain("declined");
    const [{ uri }] = (await client.listResources()).resources;
    expect((await client.readResource({ uri })).contents).toHaveLength(1);
    expect((await client.getPrompt({ name: "simple-prompt" })).messages).toHaveLength(1);
    await eventually(async () =>
      expect(await actionsOf(remit)).toMatchObject(
        Array(4).fill({ decision: "allow", result: { ok: true } }),
      ),
    );
  });
});

describe.each([
  ["stdio", (remit) => wrapped(remit, [SHOP])],
  ["HTTP", async (remit) => registered(remit, await serveMcp(toNodeHandler(createMcpHandler(createShop))))],
])("over %s", (_transport, reach) => {
  test.each([
    ["2025-11-25", undefined],
    ["2026-07-28", { mode: "auto" }],
  ])("a client of %s is allowed, held and denied", async (version, versionNegotiation) => {
    const remit = await startInstallation();
    const client = await connect(await reach(remit), new Client(INFO, { versionNegotiation }));
    expect(client.getNegotiatedProtocolVersion()).toBe(version);
    expect(textOf(await client.call("get_order", { id: 7 }))).toBe("Order 7 is packed.");

    const progress = [];
    const held = client.call("cancel_order", { id: 7 }, { onprogress: (each) => progress.push(each) });
    await eventually(() => expect(progress[0].message).toContain("Waiting for a person"));
    await remit.admin.ok.post(`/approvals/${(await waitingApproval(remit)).id}/approve`);
    expect(textOf(await held)).toBe("Order 7 is cancelled.");

    const refused = client.call("cancel_order", { id: 8 });
    await remit.admin.ok.post(`/approvals/${(await waitingApproval(remit)).id}/reject`, {
      reason: "It has left",
    });
    expect((await refused).isError).toBe(true);
    expect(textOf(await refused)).toContain("It has left");
  });
});

describe("`remit mcp wrap`", () => {
  const wrap = (env, ...command) => runRemit(["mcp", "wrap", "--name", "shop", "--", ...command], env);

  test("ends a call whose server crashes with the cause", async () => {
    const client = await connect(wrapped(await startInstallation(), [SHOP]));
    await expect(client.call("get_crash")).rejects.toThrow("exited with status 7");
  });

  test("exits as its server does, and says why one cannot be started", async () => {
    const settings = settingsOf(await startInstallation());
    expect(await wrap(settings, process.execPath, "-e", "process.exit(3)").exited).toMatchObject({
      status: 3,
      stdout: "",
    });
    const missing = await wrap(settings, "no-such-program").exited;
    expect(missing).toMatchObject({ stdout: "", stderr: expect.stringContaining("no-such-program") });
    expect(missing.status).not.toBe(0);
  });

  test("denies a call that Remit cannot judge", async () => {
    const remit = await startInstallation();
    const client = await connect(wrapped(remit, [SHOP]));
    await client.listTools();
    await remit.agent.ok.post("/me/disconnect");
    expect(textOf(await client.call("get_order", { id: 7 }))).toContain("could not judge this call");
  });
});
