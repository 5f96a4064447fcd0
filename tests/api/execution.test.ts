import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { command, fileAction } from "../support/actions";
import { problem, rulesOf, startInstallation } from "../support/installation";
import { startService } from "../support/loopback-service";

async function withIntent(limits?) {
  const remit = await startInstallation({ env: { REMIT_SANDBOX: "off" } });
  const { agent, admin } = remit;
  if (limits) await remit.publish(`limits: ${JSON.stringify(limits)}`);
  const intent = await agent.open("Fix the failing unit tests, but don't touch migrations/");
  const execute = (action) => agent.act(intent, { ...action, execute: true });
  const outcomeOf = (held) => agent.ok.get(`/actions/${held.id}?wait=50`);
  const approve = (held) => admin.ok.post(`/approvals/${held.approvalId}/approve`);
  async function executeApproved(action) {
    const held = await execute(action);
    expect(held.decision).toBe("ask");
    await approve(held);
    return outcomeOf(held);
  }
  const at = (path) => `${remit.workspace}/${path}`;
  const appears = (path) => expect.poll(() => existsSync(at(path)), { timeout: 20_000 }).toBe(true);
  return { ...remit, intent, execute, approve, outcomeOf, executeApproved, at, appears };
}

describe("files", () => {
  test("are written, read and deleted", async () => {
    const { execute, at } = await withIntent();
    const content = "naïve\r\n\0😀";
    expect((await execute(fileAction("write", "new/a.txt", content))).result).toEqual({ ok: true });
    expect(readFileSync(at("new/a.txt"), "utf8")).toBe(content);
    expect((await execute(fileAction("read", "new/a.txt"))).result.output).toBe("naïve\r\n\uFFFD😀");
    expect((await execute(fileAction("delete", "new/a.txt"))).result.ok).toBe(true);
    expect(existsSync(at("new/a.txt"))).toBe(false);
  });

  test.each([
    ["config.js", 'const password = "hunter2hunter2";'],
    [".env", "SMTP_LOGIN=mailer/hunter2hunter2"],
  ])("such as %s are read exactly for the agent, for a day, and for nobody else", async (name, content) => {
    const { execute, approve, outcomeOf, at, admin, sql, restart, passSeconds } = await withIntent();
    writeFileSync(at(name), content);
    const read = await execute(fileAction("read", name));
    if (read.approvalId) await approve(read);
    expect((await outcomeOf(read)).result).toEqual({ ok: true, output: content });
    const { result } = await admin.ok.get(`/actions/${read.id}`);
    expect(result.redacted).toBe(true);
    expect(JSON.stringify([result, sql(`SELECT * FROM "ActionOutput"`)])).not.toContain("hunter2");
    await restart(() => passSeconds(86_401));
    expect((await outcomeOf(read)).result).toEqual(result);
  });

  test("that are missing give a failed result, not an error", async () => {
    const { execute } = await withIntent();
    expect(await execute(fileAction("read", "none.txt"))).toMatchObject({
      decision: "allow",
      result: { ok: false, output: expect.stringContaining("no such file") },
    });
  });

  test("are left alone without execute, and when the action is denied", async () => {
    const { execute, agent, intent, at } = await withIntent();
    expect(await agent.act(intent, fileAction("write", "a.txt", "x"))).not.toHaveProperty("result");
    expect((await execute(fileAction("write", "migrations/a.sql", "x"))).decision).toBe("deny");
    expect([existsSync(at("a.txt")), existsSync(at("migrations"))]).toEqual([false, false]);
  });

  test("outside the agent's roots are never touched", async () => {
    const { execute, scratch } = await withIntent();
    expect(rulesOf(await execute(fileAction("write", scratch.at("outside.txt"), "x")))).toContain(
      "execution.outside_roots",
    );
    expect(existsSync(scratch.at("outside.txt"))).toBe(false);
  });

  test("in another of its roots are written once approved", async () => {
    const { executeApproved, scratch } = await withIntent();
    await executeApproved(fileAction("write", scratch.at("roots", "other", "a.txt"), "x"));
    expect(readFileSync(scratch.at("roots", "other", "a.txt"), "utf8")).toBe("x");
  });

  test("are not written when a link was swapped while the action was held", async () => {
    const { execute, approve, outcomeOf, at } = await withIntent();
    for (const folder of [".git", "other"]) mkdirSync(at(folder));
    symlinkSync(".git", at("link"));
    const held = await execute(fileAction("write", "link/config", "x"));
    rmSync(at("link"));
    symlinkSync("other", at("link"));
    await approve(held);
    expect(rulesOf(await outcomeOf(held))[0]).toBe("approval.effects_changed");
    expect([existsSync(at(".git/config")), existsSync(at("other/config"))]).toEqual([false, false]);
  });

  test("are read only up to the output limit", async () => {
    const { execute, at } = await withIntent({ output_bytes: 100 });
    writeFileSync(at("big.txt"), "x".repeat(5000));
    expect((await execute(fileAction("read", "big.txt"))).result.output).toBe(
      `${"x".repeat(100)}\n[remit] Output was cut at 100 bytes.`,
    );
  });
});

describe("commands, with no sandbox,", () => {
  test("each ask, and then run once, in the workspace", async () => {
    const { execute, approve, outcomeOf, at, admin, restart } = await withIntent();
    const held = await execute(command("echo ran >> count.txt; echo out; echo err >&2; exit 3"));
    expect(rulesOf(held)).toEqual(["execution.unsandboxed"]);
    expect(existsSync(at("count.txt"))).toBe(false);

    await Promise.allSettled([approve(held), approve(held), approve(held)]);
    const { result } = await outcomeOf(held);
    expect(result).toMatchObject({ ok: false, exitCode: 3 });
    expect(result.output.trim().split("\n").sort()).toEqual(["err", "out"]);
    await restart();
    expect((await admin.ok.get(`/actions/${held.id}`)).result).toEqual(result);
    expect(readFileSync(at("count.txt"), "utf8")).toBe("ran\n");
  });

  test("run as the server's user, so the agent's owner cannot approve one", async () => {
    const { execute, owner } = await withIntent();
    const { approvalId } = await execute(command("sh script.sh"));
    expect(await owner.post(`/approvals/${approvalId}/approve`)).toMatchObject(problem(403, "forbidden"));
  });

  test.each(["agent", "owner"])("are stopped or withdrawn when the %s is disabled", async (whom) => {
    const { execute, approve, admin, appears, agent, owner } = await withIntent();
    const [running, held] = [await execute(command("touch first; sleep 100")), await execute(command("ls"))];
    await approve(running);
    await appears("first");
    await admin.ok.patch(whom === "agent" ? `/agents/${agent.id}` : `/users/${owner.id}`, { disabled: true });
    expect((await admin.ok.get(`/actions/${running.id}?wait=50`)).result.output).toContain("halted or ended");
    expect((await admin.ok.get(`/actions/${held.id}`)).decision).toBe("deny");
    expect((await admin.ok.get("/inbox")).total).toBe(0);
  });

  test("are shown redacted, and run as they were sent", async () => {
    const { execute, approve, outcomeOf, admin, at } = await withIntent();
    const secret = `ghp_${"a1B2".repeat(9)}`;
    const held = await execute(command(`echo ${secret} | tee token.txt`));
    expect(JSON.stringify(await admin.ok.get(`/approvals/${held.approvalId}`))).not.toContain(secret);
    await approve(held);
    expect((await outcomeOf(held)).result.output).not.toContain(secret);
    expect(readFileSync(at("token.txt"), "utf8")).toBe(`${secret}\n`);
  });

  test("see none of the server's variables", async () => {
    const { executeApproved } = await withIntent();
    expect(process.env.VITEST).toBe("true");
    expect((await executeApproved(command('echo "[$VITEST]"'))).result.output).toBe("[]\n");
  });

  test("are stopped at the time limit, with all that they started", async () => {
    const { executeApproved, at } = await withIntent({ command_seconds: 1 });
    const { result } = await executeApproved(command("sleep 100 & echo $! > child; wait"));
    expect(result).toMatchObject({ ok: false, output: expect.stringContaining("time limit of 1 s") });
    const status = `/proc/${readFileSync(at("child"), "utf8").trim()}/status`;
    await expect.poll(() => existsSync(status) && !/zombie/.test(readFileSync(status, "utf8"))).toBe(false);
  });

  test("keep only so much output", async () => {
    const { executeApproved } = await withIntent({ output_bytes: 1000 });
    const { result } = await executeApproved(command("seq 200000"));
    expect(result).toMatchObject({ ok: true, output: expect.stringMatching(/cut at 1000 bytes\.$/) });
    expect(result.output.length).toBeLessThan(1100);
  });

  test("are stopped by a halt, and by a shutdown", async () => {
    const { execute, approve, outcomeOf, admin, intent, appears, restart } = await withIntent();
    const [first, second] = [
      await execute(command("touch first; sleep 100")),
      await execute(command("touch second; sleep 100")),
    ];
    await approve(first);
    await appears("first");
    await restart();
    expect((await outcomeOf(first)).result.output).toContain("the server shut down");

    await approve(second);
    await appears("second");
    await admin.ok.post(`/intents/${intent.id}/halt`);
    expect((await outcomeOf(second)).result.output).toContain("halted");
  });

  test("do not start in a folder outside the agent's roots", async () => {
    const { execute, approve, outcomeOf, scratch } = await withIntent();
    const parameters = { command: "sh -c :", cwd: scratch.root };
    const held = await execute({ type: "command_execution", parameters });
    await approve(held);
    expect((await outcomeOf(held)).result).toEqual({
      ok: false,
      output: expect.stringContaining("outside the agent's roots"),
    });
  });
});

describe("HTTP calls", () => {
  async function startOrders(answer) {
    const { seen, url: origin } = await startService(answer);
    const url = `${origin}/orders`;
    return {
      seen,
      call: (method, more = {}) => ({ type: "api_call", parameters: { method, url, ...more } }),
    };
  }

  test("to a loopback address ask, and are then made once", async () => {
    const { execute, approve, outcomeOf } = await withIntent();
    const { seen, call } = await startOrders((response) => response.end("created"));
    expect(rulesOf(await execute(call("GET")))).toContain("execution.private_address");
    const held = await execute(call("post", { headers: { "x-shop": "1" }, body: { item: 7 } }));
    expect(seen).toEqual([]);
    await approve(held);
    expect((await outcomeOf(held)).result).toEqual({ ok: true, output: "created" });
    expect(seen).toMatchObject([{ method: "POST", headers: { "x-shop": "1" }, body: '{"item":7}' }]);
  });

  test("follow no redirect", async () => {
    const { executeApproved } = await withIntent();
    const { seen, call } = await startOrders((response) => response.writeHead(302, { location: "/b" }).end());
    expect((await executeApproved(call("GET"))).result).toEqual({
      ok: false,
      output: expect.stringContaining("The redirect to /b was not followed"),
    });
    expect(seen).toHaveLength(1);
  });

  test("are stopped at the time limit, even while the body trickles in", async () => {
    const { executeApproved } = await withIntent({ http_seconds: 0.5 });
    const { call } = await startOrders((response) => response.write("start"));
    expect((await executeApproved(call("GET"))).result.output).toContain("time limit of 0.5 s");
  });
});

test("what the server could never perform is refused before anyone is asked", async () => {
  const { agent, intent, eventCount } = await withIntent();
  const events = eventCount();
  const call = (parameters) => ({ type: "api_call", parameters: { method: "GET", ...parameters } });
  for (const action of [
    { type: "other", parameters: {} },
    { type: "mcp_call", parameters: { server: "a", tool: "b", arguments: {} } },
    fileAction("write", "a.txt"),
    fileAction("write", "folder/", ""),
    command(`echo ${"x".repeat(140_000)}`),
    call({ url: "ftp://example.invalid/a" }),
    call({ url: "https://example.invalid", headers: { Host: "other.invalid" } }),
  ]) {
    expect(await agent.post(`/intents/${intent.id}/actions`, { ...action, execute: true })).toMatchObject(
      problem(400, "invalid_input"),
    );
  }
  expect(eventCount()).toBe(events);
});
