// The manual's examples that need another program or service. A script stands in for each model and agent client.
import { readFileSync } from "node:fs";
import Anthropic from "@anthropic-ai/sdk";
import { parse } from "smol-toml";
import { describe, expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { DESIGN, withArchitectAt } from "../support/a2a";
import { example, filledIn } from "../support/docs/pages";
import { settingsIn, shellOn } from "../support/docs/shell";
import { freePort } from "../support/free-port";
import { startInstallation } from "../support/installation";
import { rpc } from "../support/mcp";
import { startPlanning } from "../support/plans";
import { mcpProgram } from "../support/reference-servers";
import { PROJECT_ROOT } from "../support/remit-process";
import { expectSealed, startRunbooks } from "../support/runbooks";
import { write } from "../support/sandboxed";
import { startModel } from "../support/scripted-model";
import { ISSUER, withSignIn } from "../support/sign-in";

const until = (look) => expect.poll(look, { timeout: 30_000 });

describe("settings", () => {
  test("the gateway's, and its client's", async () => {
    const provider = await startModel(() => "Hello.");
    const [server, client] = example("gateway", "remit serve").trim().split("\n");
    const settings = settingsIn(server, { "sk-ant-…": "the-real-key", " remit serve": "" });
    const remit = await startInstallation({ env: { ...settings, REMIT_UPSTREAM_ANTHROPIC: provider.url } });
    const printed = await shellOn(remit, remit.owner).run(client, {
      "http://127.0.0.1:7340": remit.url,
      "rmt_…": remit.agent.secret,
      claude: "printenv ANTHROPIC_BASE_URL ANTHROPIC_API_KEY",
    });
    const [baseURL, apiKey] = printed.split("\n");
    const asked = { model: "claude-haiku-4-5", max_tokens: 10, messages: [{ role: "user", content: "Hi" }] };
    const answer = await new Anthropic({ baseURL, apiKey, authToken: null }).messages.create(asked);
    expect(answer.content).toMatchObject([{ text: "Hello." }]);
    expect(JSON.stringify(provider.seen[0].headers)).toContain("the-real-key");
  });

  test("the models that read requests", async () => {
    const [hosted, local] = [await startModel(() => 500), await startModel(() => 500)];
    const standIns = { "http://localhost:11434": local.url, "…": "the-real-key" };
    const settings = settingsIn(example("models", "REMIT_EXTRACTOR_MODELS"), standIns);
    const { agent } = await startInstallation({ env: { ...settings, REMIT_UPSTREAM_ANTHROPIC: hosted.url } });
    await agent.open("Fix the tests");
    const asked = [hosted, local].map(({ seen: [first] }) => [first.url, JSON.parse(first.body).model]);
    expect(asked).toEqual([
      ["/v1/messages", "MODEL"],
      ["/v1/chat/completions", "llama3.1:8b"],
    ]);
  });

  test("single sign-on's roles", async () => {
    const { bySso, inBrowser } = await withSignIn(
      settingsIn(example("sign-in", "REMIT_OIDC_ISSUER"), {
        "REMIT_PUBLIC_URL=https://remit.example.com\n": "",
        "https://id.example.com/realms/staff": ISSUER,
        "…": "a-client-secret",
      }),
    );
    const { session } = await bySso("staff", ["on-call"]);
    expect(await inBrowser(session, "getAccount")).toMatchObject({ role: "operator" });
  });

  test("an OpenTelemetry exporter's", async () => {
    const remit = await startInstallation();
    const PROGRAM = `
      import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
      import { BasicTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
      const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(new OTLPTraceExporter())] });
      provider.getTracer("shop").startSpan("count the stock").end();
      await provider.shutdown();`;
    await shellOn(remit, remit.agent).run(
      `${example("replay", "OTEL_")}cd "$CHECKOUT"; node --input-type=module -e "$PROGRAM"`,
      { "http://127.0.0.1:7340": remit.url },
      { PROGRAM },
    );
    expect((await remit.admin.ok.get("/runs?origin=reported")).items).toMatchObject([
      { name: "count the stock" },
    ]);
  });
});

describe("agents", () => {
  test("a wrapped MCP server, by its command and by a client's settings", async () => {
    const remit = await startInstallation();
    const { start } = shellOn(remit, remit.agent);
    const notes = write(`${remit.workspace}/notes.txt`, "Buy tea.");
    const server = `node ${mcpProgram("server-filesystem")}`;
    const { command, args } = parse(example("connecting", "mcp_servers")).mcp_servers.files;
    const wrapped = [
      start(example("mcp", "mcp wrap"), {
        "npx -y @modelcontextprotocol/server-filesystem": server,
        "~/shop": remit.workspace,
      }),
      start([command, ...args].join(" "), { "npx -y some-server": `${server} ${remit.workspace}` }),
    ];
    const hello = {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "a", version: "1" },
    };
    for (const { stdin, printed } of wrapped) {
      const send = (message) => stdin.write(`${JSON.stringify(rpc(message))}\n`);
      send({ id: 1, method: "initialize", params: hello });
      await until(printed).toContain("serverInfo");
      send({ method: "notifications/initialized" });
      send({ id: 2, method: "tools/call", params: { name: "read_text_file", arguments: { path: notes } } });
      await until(printed).toContain("Buy tea.");
    }
    expect((await remit.admin.ok.get("/audit/events?type=action.decided")).items).toHaveLength(2);
  });

  test("a whole agent in the sandbox", async () => {
    const remit = await startPlanning();
    remit.put("migrations/001.sql", "kept");
    const { run, program } = shellOn(remit, remit.agent);
    program("agent", 'echo "$ANTHROPIC_API_KEY" > seen; echo x > migrations/001.sql; true');
    await run(example("sandbox", "remit run"), { claude: "agent" }, { ANTHROPIC_API_KEY: "its-own" });
    expect([remit.read("seen"), remit.read("migrations/001.sql")]).toEqual(["its-own\n", "kept"]);
  });

  test("naming the roles", async () => {
    const { admin, agent, addAgent } = await startInstallation();
    const roles = {};
    for (const name of ["architect", "engineer", "verifier"]) roles[name] = (await addAgent({ name })).id;
    const body = JSON.parse(example("roles", "AGENT_ID"), (name, value) => roles[name] ?? value);
    await admin.ok.post(`/intents/${(await agent.open("Tidy up the code")).id}/roles`, body);
    expect((await admin.ok.get("/plans")).items).toHaveLength(1);
  });

  test("a model that falls back as the architect, and the A2A verifier", async () => {
    const [hosted, local] = [await startModel(() => 400), await startModel(() => JSON.stringify(DESIGN))];
    const remit = await startPlanning({ env: hosted.env });
    const model = filledIn(example("endpoints", '"model"'), { "http://127.0.0.1:11434": local.url });
    const { engineer, verifier, planId, closed } = await withArchitectAt(remit, JSON.parse(model));
    expect(await closed()).toMatchObject({ fallbacks: [expect.stringContaining("claude-sonnet-4-5")] });

    const { printed } = shellOn(remit, verifier).start(
      `cd "$CHECKOUT"\n${example("endpoints", "verifier.ts")}`,
      { THE_VERIFIERS_KEY: verifier.secret, '"npm test"': '"grep text a.txt"' },
      { PORT: String(await freePort()) },
    );
    await until(printed).toMatch(/Listening at \S+\n/);
    const [, url] = /Listening at (\S+)/.exec(printed());
    const standIns = { "https://reviewer.example.com": url, "…": "ANY_SECRET" };
    const endpoint = JSON.parse(filledIn(example("endpoints", '"a2a"'), standIns));
    await remit.admin.ok.post(`/agents/${verifier.id}/endpoint`, endpoint);
    await engineer.next();
    remit.put("a.txt", "text");
    await engineer.answer({ summary: "Done." });
    await until(() => remit.get({ id: planId })).toMatchObject({ status: "sealed" });
  });
});

describe("runbooks", () => {
  test("a deployment", async () => {
    const remit = await startRunbooks();
    const shop = await remit.scratchService();
    await remit.addAgent({ name: "ops" });
    // A pid file keeps the service, in systemd's place.
    const kept = ["manager", "pid_file", "process", "start_program", "log_file"];
    const { printed } = shellOn(remit, remit.admin).start(example("runbooks", "remit runbooks run"), {
      "service=shop": ["service", ...kept].map((name) => `${name}=${shop.parameters[name]}`).join(" "),
      "/srv/builds/shop-2.1.tar.gz": shop.release("2.1"),
      "app_folder=/srv/shop": `app_folder=${remit.at("app")}`,
      "/srv/shop": remit.workspace,
      "http://127.0.0.1:8080/health": shop.url,
    });
    const plans = async () => (await remit.admin.ok.get("/plans")).items;
    await until(async () => (await plans())[0]?.status ?? printed()).toBe("approval_pending");
    expectSealed(await remit.approved(await remit.get((await plans())[0])));
    expect(await shop.answer()).toBe("2.1 plain");
  });

  test("proposing a fix", async () => {
    const remit = await startRunbooks();
    const key = remit.put("id_key");
    const { fixes } = parseYaml(readFileSync(`${PROJECT_ROOT}/runbooks/security.yaml`, "utf8"));
    const check = `key=${key} bits=644\n${example("runbooks", "printf")}`;
    await remit.add(
      JSON.stringify({
        name: "keys",
        description: "Finds open keys",
        steps: [{ id: "find", check, proposes: "restrict-key" }],
        fixes: { "restrict-key": fixes["restrict-key"] },
      }),
    );
    expect((await remit.follow("keys")).fixes).toMatchObject([{ title: `Close ${key} to other users` }]);
  });
});
