import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ActionDeniedError, createRemit, RemitClientError } from "@/lib/interfaces/sdk";
import { SDK_LIMITS } from "@/lib/interfaces/sdk/limits";
import { readSettings } from "@/lib/interfaces/sdk/settings";
import { command } from "../support/actions";
import { startInstallation } from "../support/installation";
import { startService } from "../support/loopback-service";
import { actionsOf, pendingApproval } from "./support";

// Commands here are only text: the tools record their calls and run nothing.
const ALLOWED = "git status";
const HELD = "git push origin fix";
const DENIED = "npm install left-pad";

/** With `interfere`, the SDK reaches the server through a relay, which may answer in its place. */
async function setUp({ interfere, ...options } = {}) {
  const installation = await startInstallation();
  const { agent, workspace } = installation;
  const relay =
    interfere &&
    (await startService((response, { method, url, headers, body }) => {
      const forward = async () => {
        const key = headers["idempotency-key"];
        const path = url.replace("/api/v1", "");
        return agent.send(method, path, body || undefined, key && { "idempotency-key": key });
      };
      const reply = ({ status, body }) => response.writeHead(status).end(JSON.stringify(body));
      const step = url.split("/").at(-1);
      if (!interfere({ step, response, forward, reply })) forward().then(reply, () => response.destroy());
    }));
  const remit = createRemit({ url: (relay ?? installation).url, key: agent.secret, ...options });
  const intent = await remit.openIntent({ rawInput: "Fix the tests. Do not install anything.", workspace });
  const tool = vi.fn(async (text) => `ran ${text}`);
  const shell = intent.guard(tool, { action: (text) => command(text) });
  const actions = () => actionsOf(agent, intent);
  return { ...installation, relay, remit, intent, tool, shell, actions };
}

const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable("It should have thrown"),
    (error) => error,
  );

it("opens, revises, takes up and ends intents", async () => {
  const { remit, intent, workspace, url } = await setUp();
  expect(intent.record).toMatchObject({ status: "approved", revision: 1 });
  expect(intent.url).toBe(`${url}/intents/${intent.id}`);
  await intent.revise({ rawInput: "Leave package.json alone." });
  expect(intent.record.structured.constraints).toHaveLength(2);

  await (await remit.getIntent(intent.record.ref)).complete();
  expect(await intent.refresh()).toMatchObject({ status: "completed", revision: 2 });
  expect(await failureOf(intent.fail())).toMatchObject({ code: "invalid_transition", status: 409 });

  const second = await remit.openIntent({ rawInput: "Fix the lint", workspace, sessionId: "chat-7" });
  expect(await second.fail("No way found")).toMatchObject({ status: "rejected", sessionId: "chat-7" });
  expect(await failureOf(remit.getIntent(".."))).toMatchObject({ code: "invalid_input" });
});

describe("an allowed call", () => {
  it("runs once, and has its value or its error reported", async () => {
    const { shell, tool, actions } = await setUp();
    expect(await shell(ALLOWED)).toBe("ran git status");
    const fault = new RangeError("out of paper");
    tool.mockImplementationOnce(() => {
      throw fault;
    });
    expect(await failureOf(shell(ALLOWED))).toBe(fault);
    expect(tool).toHaveBeenCalledTimes(2);
    expect((await actions()).map(({ result }) => result)).toEqual([
      { ok: true, output: "ran git status" },
      { ok: false, output: "RangeError: out of paper" },
    ]);
  });

  it("returns any value untouched, and reports what it can of it", async () => {
    const { intent, actions } = await setUp();
    const circular = {};
    circular.self = circular;
    const echo = intent.guard((value) => value, { action: () => command(ALLOWED) });
    for (const value of [undefined, { rows: 2 }, Buffer.from("abc"), circular]) {
      expect(await echo(value)).toBe(value);
    }
    const exits = intent.guard(() => 3, {
      action: () => command(ALLOWED),
      result: (exitCode) => ({ ok: false, exitCode }),
    });
    await exits();
    expect((await actions()).map(({ result }) => result)).toEqual([
      { ok: true },
      { ok: true, output: '{"rows":2}' },
      { ok: true, output: "3 bytes" },
      { ok: true, output: expect.stringContaining("cannot be written as JSON") },
      { ok: false, exitCode: 3 },
    ]);
  });

  it("has output that the server would refuse cut to fit", async () => {
    const { shell, tool, actions } = await setUp();
    tool.mockResolvedValue("\u0001".repeat(2 * SDK_LIMITS.sdkOutputChars));
    expect(await shell(ALLOWED)).toHaveLength(2 * SDK_LIMITS.sdkOutputChars);
    expect(await actions()).toMatchObject([{ state: "finished", result: { ok: true } }]);
  });

  it("keeps its value when the result cannot be reported", async () => {
    const onReportError = vi.fn();
    const interfere = ({ step, response }) => step === "result" && response.destroy();
    const { shell, tool } = await setUp({ interfere, onReportError, retrySeconds: 0.1 });
    expect(await shell(ALLOWED)).toBe("ran git status");
    expect(tool).toHaveBeenCalledOnce();
    expect(onReportError.mock.calls).toMatchObject([[{ code: "unreachable" }, { decision: "allow" }]]);
  });

  it("has no second effect when each first answer is lost", async () => {
    const lost = new Set();
    const interfere = ({ step, response, forward }) =>
      !lost.has(step) && lost.add(step) && forward().then(() => response.destroy());
    const onReportError = vi.fn();
    const { shell, tool, actions, agent } = await setUp({ interfere, onReportError });
    await shell(ALLOWED);
    expect([...lost]).toEqual(["intents", "actions", "result"]);
    expect(tool).toHaveBeenCalledOnce();
    expect(onReportError).not.toHaveBeenCalled();
    expect((await agent.ok.get("/intents")).items).toHaveLength(1);
    expect(await actions()).toMatchObject([{ state: "finished" }]);
  });

  it("does not run with arguments that changed after it was judged", async () => {
    const { intent, tool, actions } = await setUp();
    const input = { text: ALLOWED };
    const call = intent.guard(tool, { action: ({ text }) => command(text) })(input);
    input.text = DENIED;
    expect(await failureOf(call)).toMatchObject({ code: "action_changed" });
    expect(tool).not.toHaveBeenCalled();
    expect(await actions()).toMatchObject([{ result: { ok: false } }]);
  });

  it("is never handed to the server to perform as well", async () => {
    const { intent } = await setUp();
    const action = { type: "file_write", parameters: { path: "a.txt", content: "" }, execute: true };
    expect(await intent.propose(action)).toMatchObject({ state: "allowed" });
  });
});

it("throws a denial that says why, and does not run the tool", async () => {
  const { shell, tool } = await setUp();
  const error = await failureOf(shell(DENIED));
  expect(error).toBeInstanceOf(ActionDeniedError);
  expect(error).toBeInstanceOf(RemitClientError);
  expect(error).toMatchObject({ code: "denied", verdict: { decision: "deny" } });
  expect(error.message).toMatch(/^Remit denied this action.*Do not install anything.*\[.+\]$/);
  expect(tool).not.toHaveBeenCalled();
});

describe("a held call", () => {
  it("runs once it is approved, even if the server restarts meanwhile", async () => {
    const onHold = vi.fn();
    const { shell, tool, owner, url, restart, actions } = await setUp({ onHold });
    const call = shell(HELD);
    const { id } = await pendingApproval(owner);
    await restart();
    expect(tool).not.toHaveBeenCalled();
    await owner.ok.post(`/approvals/${id}/approve`);
    expect(await call).toBe(`ran ${HELD}`);
    expect(onHold.mock.calls).toMatchObject([[{ approvalUrl: `${url}/approvals/${id}` }]]);
    expect(await actions()).toMatchObject([{ result: { ok: true } }]);
  });

  it("gives the agent the person's reason for a refusal, whatever becomes of onHold", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const { shell, tool, owner } = await setUp({ onHold: () => Promise.reject(new Error("no pager")) });
    const failure = failureOf(shell(HELD));
    await owner.ok.post(`/approvals/${(await pendingApproval(owner)).id}/reject`, {
      reason: "Not on a Friday",
    });
    expect(await failure).toMatchObject({
      code: "denied",
      message: expect.stringContaining("Not on a Friday"),
    });
    expect(tool).not.toHaveBeenCalled();
    expect(warn).toHaveBeenCalledOnce();
  });

  it("is given up, and its approval withdrawn, when time runs out or the caller aborts", async () => {
    const stop = new AbortController();
    const reason = new Error("The user left");
    const { intent, tool, owner } = await setUp({ onHold: () => stop.abort(reason) });
    const guarded = (holdSeconds) => intent.guard(tool, { action: (text) => command(text), holdSeconds });
    expect(await failureOf(guarded(600)(HELD, { abortSignal: stop.signal }))).toBe(reason);
    expect(await failureOf(guarded(0.1)(`${HELD}-2`))).toMatchObject({ code: "unanswered" });
    await expect
      .poll(async () => (await owner.ok.get("/approvals")).items.map(({ status }) => status), {
        timeout: 30_000,
      })
      .toEqual(["withdrawn", "withdrawn"]);
    expect(tool).not.toHaveBeenCalled();
  });

  it("can be proposed, awaited and reported step by step, over several polls by one waiter", async () => {
    let polls = 0;
    const interfere = ({ step, reply }) =>
      step === "hold" && ++polls === 1 && reply({ status: 200, body: verdict });
    const { remit, intent, owner, relay } = await setUp({ interfere });
    const verdict = await intent.propose(command(HELD));
    await owner.ok.post(`/approvals/${verdict.approvalId}/approve`);
    expect(await remit.waitFor(verdict)).toMatchObject({ decision: "allow" });
    expect(await remit.report(verdict.id, { ok: true })).toMatchObject({ state: "finished" });
    const [first, second] = relay.seen
      .filter(({ url }) => url.endsWith("hold"))
      .map(({ body }) => JSON.parse(body));
    expect(first).toMatchObject({ seconds: SDK_LIMITS.sdkPollSeconds, last: false });
    expect(second).toEqual(first);
  });
});

describe("fails closed", () => {
  it("on every kind of broken answer", async () => {
    let breakage;
    const interfere = (exchange) => exchange.step === "actions" && (breakage(exchange), true);
    const { intent, tool, agent, url } = await setUp({ interfere, retrySeconds: 0 });
    const allow = await agent.act(intent, command(ALLOWED));
    const shell = intent.guard(tool, { action: command });
    const answers = (status, body) => (exchange) => exchange.reply({ status, body });
    const cases = [
      ["unreachable", ({ response }) => response.destroy()],
      ["unreachable", ({ response }) => response.write("{", () => response.destroy())],
      ["bad_answer", ({ response }) => response.end("<html>Sign in to the network</html>")],
      ["bad_answer", ({ response }) => response.writeHead(307, { location: `${url}/healthz` }).end()],
      ["bad_answer", answers(200, { decision: "allow" })],
      ["bad_answer", answers(500, allow)],
      ["bad_answer", answers(200, { ...allow, intentId: "another" })],
      ["wrong_state", answers(200, { ...allow, state: "finished" })],
      ["unavailable", answers(503, { code: "unavailable", detail: "Starting." })],
    ];
    for (const [code, broken] of cases) {
      breakage = broken;
      expect(await failureOf(shell(ALLOWED)), String(broken)).toMatchObject({ code });
    }
    await fc.assert(
      fc.asyncProperty(
        fc.oneof(fc.jsonValue(), fc.constantFrom("ALLOW", "allow ", ["allow"])),
        async (decision) => {
          fc.pre(decision !== "allow");
          breakage = answers(200, { ...allow, decision });
          expect(await failureOf(shell(ALLOWED))).toBeInstanceOf(RemitClientError);
        },
      ),
      { seed: 1, numRuns: 40 },
    );
    expect(tool).not.toHaveBeenCalled();
  });

  it("on an answer that never begins or never ends", async () => {
    const { url } = await startService(
      (response, request) => request.url.endsWith("/half") && response.write("{"),
    );
    const remit = createRemit({ url, key: "key", timeoutSeconds: 0.1 });
    for (const id of ["silent", "half"]) {
      expect(await failureOf(remit.getIntent(id))).toMatchObject({ code: "timeout" });
    }
  });

  it("on a revoked key, an invalid action or an aborted signal", async () => {
    const { shell, tool, admin, agent, actions } = await setUp();
    expect(await failureOf(shell(ALLOWED, AbortSignal.abort("stop")))).toBe("stop");
    expect(await failureOf(shell(" "))).toMatchObject({ code: "invalid_input", status: 400 });
    expect(await failureOf(shell(1n))).toMatchObject({ code: "invalid_input" });
    expect(await actions()).toEqual([]);
    await admin.ok.post(`/credentials/${agent.keys[0].id}/revoke`);
    expect(await failureOf(shell(ALLOWED))).toMatchObject({ code: "unauthenticated", status: 401 });
    expect(tool).not.toHaveBeenCalled();
  });
});

describe("settings", () => {
  it("come from the options, then from the environment as people save it", () => {
    const env = { REMIT_URL: " https://remit.example/\r", REMIT_KEY: "key\r", REMIT_HOLD_SECONDS: "30" };
    expect(readSettings({}, env)).toMatchObject({
      url: "https://remit.example",
      key: "key",
      holdSeconds: 30,
    });
    expect(readSettings({ key: "mine", holdSeconds: 0 }, env)).toMatchObject({ key: "mine", holdSeconds: 0 });
    expect(readSettings({}, { REMIT_KEY: "key", REMIT_URL: "" }).url).toBe("http://127.0.0.1:7340");
  });

  it.each([
    [{}, {}, "set REMIT_KEY"],
    [{ key: "secret\nkey" }, {}, "key must be"],
    [{ key: "key" }, { REMIT_URL: "localhost:7340" }, "REMIT_URL must be"],
    [{ key: "key" }, { REMIT_HOLD_SECONDS: "soon" }, "REMIT_HOLD_SECONDS must be"],
    [{ key: "key", timeoutSeconds: Infinity }, {}, "timeoutSeconds must be"],
  ])("refuses %j with %j", (options, env, message) => {
    expect(() => readSettings(options, env)).toThrow(message);
  });
});
