import { request } from "node:http";
import { json } from "node:stream/consumers";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LIMITS } from "@/lib/engine/limits";
import { ROUTES } from "@/lib/interfaces/api/routes";
import { command, fileAction } from "../support/actions";
import { problem, startInstallation } from "../support/installation";

const nested = (depth) => `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;

/** `fetch` would not let a test set Host, or send a body of unstated length. */
function rawRequest(url, options, chunks = []) {
  return new Promise((resolve, reject) => {
    const sent = request(url, { agent: false, ...options }, async (response) =>
      resolve({ status: response.statusCode, body: await json(response) }),
    ).on("error", reject);
    for (const chunk of chunks) sent.write(chunk);
    sent.end();
  });
}

describe("a bad body", () => {
  test("gets a problem that names the cause, and changes nothing", async () => {
    const { agent, workspace, eventCount } = await startInstallation();
    const actions = `/intents/${(await agent.open("Fix the build")).id}/actions`;
    const intent = (members) => ({ rawInput: "Fix it", workspace, ...members });
    const events = eventCount();

    for (const [path, body, status, code, cause] of [
      ["/intents", '{"rawInput": ', 400, "malformed_json", "not valid JSON"],
      ["/intents", "[]", 400, "malformed_json", "must be a JSON object"],
      ["/intents", "null", 400, "malformed_json", "must be a JSON object"],
      ["/intents", Buffer.from('{"rawInput":"é"}', "latin1"), 400, "malformed_json", "not UTF-8"],
      ["/intents", Buffer.from("\uFEFF{}", "utf16le"), 400, "malformed_json", "UTF-16"],
      ["/intents", nested(200_000), 400, "too_deep", "64 levels"],
      ["/intents", "x".repeat(LIMITS.requestBodyBytes + 1), 413, "too_large", "8388608 bytes"],
      ["/intents", "", 400, "invalid_input", "rawInput is required"],
      ["/intents", intent({ rawInput: " \n\u200B" }), 400, "invalid_input", "rawInput must not be empty"],
      ["/intents", intent({ rawInput: "a\0b" }), 400, "invalid_input", "NUL"],
      ["/intents", intent({ rawInput: "x".repeat(200_001) }), 400, "invalid_input", "200000 characters"],
      ["/intents", intent({ workspace: "shop" }), 400, "invalid_input", "absolute path"],
      ["/intents", intent({ source: "telepathy" }), 400, "invalid_input", "source"],
      [
        "/intents",
        intent({ structured: { riskLevel: "none" } }),
        400,
        "invalid_input",
        "structured.riskLevel",
      ],
      [
        "/intents",
        intent({ structured: { constraints: [{ description: "Frozen", pattern: "db/**" }] } }),
        400,
        "invalid_input",
        "structured.constraints.0",
      ],
      [actions, { type: "teleport", parameters: {} }, 400, "invalid_input", "type"],
      [actions, { type: "command_execution", parameters: {} }, 400, "invalid_input", "parameters.command"],
      [actions, command("ls", { execute: "yes" }), 400, "invalid_input", "execute"],
      [actions, fileAction("read", "a".repeat(5000)), 400, "invalid_input", "4096 characters"],
      [actions, `{"type":"other","parameters":${nested(64)}}`, 400, "too_deep", "64 levels"],
      [actions, '{"type":"other","parameters":{"n":1e999}}', 400, "malformed_json", "too large"],
      ["/intents/none/actions", command("ls"), 404, "not_found", "no such intent"],
      ["/nowhere", {}, 404, "not_found", "no such route"],
    ]) {
      const answer = await agent.post(path, body, { connection: "keep-alive" });
      expect(answer, cause).toMatchObject(problem(status, code));
      expect(answer.body.detail).toContain(cause);
      expect(answer.headers.get("content-type")).toBe("application/problem+json");
    }
    expect(eventCount()).toBe(events);
  });

  test("of unstated length is refused once it passes the limit", async () => {
    const { url, agent } = await startInstallation();
    const headers = { authorization: `Bearer ${agent.secret}`, connection: "keep-alive" };
    const chunks = Array.from({ length: 9 }, () => Buffer.alloc(2 ** 20, " "));
    expect(await rawRequest(`${url}/api/v1/intents`, { method: "POST", headers }, chunks)).toMatchObject(
      problem(413, "too_large"),
    );
  });

  test("never makes the server fail, whatever its members hold", async () => {
    const { admin, agent, workspace } = await startInstallation();
    const intent = await agent.open("Fix the login bug and push the branch");
    const ids = [intent.id, intent.approvalId, agent.id, (await agent.act(intent, command("ls"))).id, "%00"];
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 3, stringUnit: "binary" }),
      fc.constantFrom("\uD800", "__proto__", workspace, agent.id, "other", "api_call", "file_write"),
    );
    const names = ["rawInput", "workspace", "workspaces", "agentId", "structured", "sessionId", "name"];
    const members = [...names, "type", "parameters", "reason", "narrow", "ok", "output", "label", "budget"];
    const valid = { rawInput: "Fix it", workspace, agentId: agent.id, ok: true, ...command("ls") };
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(
          ...ROUTES.filter(({ method, path }) => method !== "GET" && path !== "/me/disconnect"),
        ),
        fc.constantFrom(...ids),
        fc.dictionary(fc.constantFrom(...members), value, { maxKeys: 3 }),
        async ({ method, path }, id, changes) => {
          const { status } = await admin.send(method, path.replace(/:\w+/g, id), { ...valid, ...changes });
          expect(status).toBeLessThan(500);
        },
      ),
      { seed: 1, numRuns: 400 },
    );
  });
});

test("a body as people really send it reads as a clean one", async () => {
  const { agent, workspace } = await startInstallation();
  const clean = await agent.open("Fix the tests.\nDon't touch migrations/");
  const typed = {
    rawInput: "Fix the tests.\r\nDon't touch migrations/",
    workspace: ` ${workspace}// `,
    sessionId: null,
  };
  const { body } = await agent.post("/intents/", `\uFEFF${JSON.stringify(typed, null, 2)}\r\n`, {
    "content-type": "application/x-www-form-urlencoded",
  });
  expect(body).toMatchObject({ workspace, structured: clean.structured });
});

test("text that is hard to store comes back whole, and the log still verifies", async () => {
  const { agent } = await startInstallation();
  const rawInput = `Fix '); DROP TABLE "Intent"; -- <script> \u2028 😀 \u202E $1 ?`;
  const intent = await agent.open(rawInput);
  expect((await agent.ok.get(`/intents/${intent.id}`)).rawInput).toBe(rawInput);
  const parameters = JSON.parse(
    '{"__proto__":{"a":1},"toJSON":"x","nul":"a\\u0000b","half":"\\ud800","é":-0}',
  );
  const { id } = await agent.act(intent, { type: "other", parameters });
  expect((await agent.ok.get(`/actions/${id}`)).action.parameters).toMatchObject({
    nul: "a\0b",
    toJSON: "x",
  });
  await agent.open("Fix half a pair: \uD83D");
});

test("a bad query is refused", async () => {
  const { admin } = await startInstallation();
  for (const path of [
    "/intents?limit=0",
    "/intents?limit=1001",
    "/intents?limit=many",
    "/intents?cursor=bogus",
    "/intents?status=done",
    "/audit/events?type=nothing",
    "/audit/events?cursor=1e30",
    "/actions/any?wait=-1",
    "/actions/any?wait=3601",
  ]) {
    expect(await admin.get(path), path).toMatchObject(problem(400, "invalid_input"));
  }
});

describe("other sites", () => {
  test("cannot reach the server under a name of their own", async () => {
    const { url } = await startInstallation({ env: { REMIT_ALLOWED_HOSTS: "Remit.Example" } });
    const { port } = new URL(url);
    const asHost = (host, path = "/healthz") => rawRequest(url + path, { headers: { host } });
    for (const host of ["evil.example", `evil.example:${port}`, "127.0.0.1.evil.example"]) {
      for (const path of ["/healthz", "/api/v1/me", "/sign-in"]) {
        expect(await asHost(host, path)).toMatchObject(problem(403, "foreign_host"));
      }
    }
    for (const host of [`localhost:${port}`, `[::1]:${port}`, "remit.example"]) {
      expect((await asHost(host)).status, host).toBe(200);
    }
  });

  test("cannot call it from a browser, even with a valid token", async () => {
    const { url, admin, eventCount } = await startInstallation();
    const events = eventCount();
    for (const headers of [
      { origin: "https://evil.example" },
      { origin: "null" },
      { origin: "http://127.0.0.1:1" },
      { "sec-fetch-site": "cross-site" },
    ]) {
      expect(await admin.post("/me/tokens", {}, headers)).toMatchObject(problem(403, "cross_site"));
    }
    expect(eventCount()).toBe(events);
    expect((await admin.post("/me/tokens", {}, { origin: url })).status).toBe(201);
  });
});
