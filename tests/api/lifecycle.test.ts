import { describe, expect, test } from "vitest";
import { command, fileAction } from "../support/actions";
import { problem, rulesOf, startInstallation } from "../support/installation";

const DEPLOY = "Deploy the application to production";

async function withDrafts() {
  const remit = await startInstallation();
  const requester = await remit.addPerson("operator");
  const draft = (extra = {}) =>
    requester.ok.post("/intents", {
      rawInput: DEPLOY,
      workspace: remit.workspace,
      agentId: remit.agent.id,
      draft: true,
      ...extra,
    });
  const listed = async (query) => (await remit.admin.ok.get(`/intents?${query}`)).items.map(({ id }) => id);
  return { ...remit, requester, draft, listed };
}

describe("an intent's life", () => {
  test("starts as a draft that keeps the request beside its structure", async () => {
    const { draft, requester, workspace } = await withDrafts();
    const intent = await draft({ source: "text", channelId: "chat:deploys", sessionId: "first" });
    expect(intent).toMatchObject({
      status: "draft",
      rawInput: DEPLOY,
      workspace,
      channelId: "chat:deploys",
      sessionId: "first",
      senderId: requester.id,
      structured: { what: expect.stringMatching(/deploy/i), riskLevel: "high" },
    });
    expect(intent.id).toMatch(/^[0-9a-f-]{36}$/);
    expect(intent.structured.riskReasons.join()).toMatch(/production/);
    expect(intent).not.toHaveProperty("approvedAt");
  });

  test("numbers each day's intents, and finds one by that ref", async () => {
    const { draft, admin, passSeconds } = await withDrafts();
    const [first, second] = [await draft(), await draft()];
    passSeconds(86_400);
    const tomorrow = await draft();
    for (const intent of [first, second, tomorrow]) {
      expect(intent.ref).toContain(`INT-${intent.createdAt.slice(0, 10).replaceAll("-", "")}-`);
    }
    expect([first, second, tomorrow].map(({ ref }) => ref.slice(-3))).toEqual(["001", "002", "001"]);
    expect((await admin.ok.get(`/intents/${second.ref}`)).id).toBe(second.id);
  });

  test("approving a draft submits it, and records who approved and when", async () => {
    const { draft, admin } = await withDrafts();
    const approved = await admin.ok.post(`/intents/${(await draft()).id}/approve`);
    expect(approved).toMatchObject({ status: "approved", approvedBy: (await admin.ok.get("/me")).id });
    expect(Date.parse(approved.approvedAt)).toBeGreaterThanOrEqual(Date.parse(approved.createdAt));
  });

  test("a draft can be rejected", async () => {
    const { draft, admin } = await withDrafts();
    expect(await admin.ok.post(`/intents/${(await draft()).id}/reject`)).toMatchObject({
      status: "rejected",
      endReason: "declined",
    });
  });

  test("an approved intent can complete without having acted", async () => {
    const { draft, admin, agent } = await withDrafts();
    const { id } = await draft();
    await admin.ok.post(`/intents/${id}/approve`);
    expect((await agent.ok.post(`/intents/${id}/complete`)).status).toBe("completed");
  });

  test("goes from a command's draft through every state to completion", async () => {
    const { draft, admin, agent } = await withDrafts();
    const intent = await draft({
      rawInput: "Run security audit on production",
      source: "command",
      channelId: "cli",
    });
    expect(intent).toMatchObject({ status: "draft", source: "command", structured: { riskLevel: "high" } });
    await admin.ok.post(`/intents/${intent.id}/approve`);
    expect((await agent.act(intent, command("npm audit"))).decision).toBe("allow");
    expect((await agent.ok.get(`/intents/${intent.id}`)).status).toBe("executing");
    await agent.ok.post(`/intents/${intent.id}/complete`);

    const { items } = await admin.ok.get(`/intents/${intent.id}/events`);
    expect(items.filter(({ type }) => type === "intent.moved").map(({ facts }) => facts.to)).toEqual([
      "approval_pending",
      "approved",
      "executing",
      "verifying",
      "completed",
    ]);
  });

  test("a low risk is approved by the system, and a critical one is rejected by policy", async () => {
    const { agent } = await startInstallation();
    expect(await agent.open("Fix the failing unit tests")).toMatchObject({
      status: "approved",
      approvedBy: "system",
    });
    expect(await agent.open("Drop the production database")).toMatchObject({
      status: "rejected",
      endReason: "policy",
      structured: { riskLevel: "critical" },
    });
  });

  test("only an intent that has acted can be found violated, even after its end", async () => {
    const { agent, admin } = await startInstallation();
    const intent = await agent.open("Fix the failing unit tests");
    const report = () => admin.post(`/intents/${intent.id}/violation`, { reason: "It deleted the tests" });
    expect(await report()).toMatchObject(problem(409, "invalid_transition"));
    await agent.act(intent, fileAction("write", "a.ts"));
    await agent.ok.post(`/intents/${intent.id}/complete`);
    expect((await report()).body.status).toBe("violated");
  });

  test("ends as failed or interrupted, by who gives it up", async () => {
    const { agent, owner } = await startInstallation();
    const [failed, stopped] = [await agent.open("Fix the build"), await agent.open("Fix the build")];
    expect((await agent.ok.post(`/intents/${failed.id}/fail`)).endReason).toBe("failed");
    expect((await owner.ok.post(`/intents/${stopped.id}/reject`)).endReason).toBe("interrupted");
  });
});

describe("illegal transitions", () => {
  test.each([
    ["draft", [], "complete"],
    ["approval_pending", ["submit"], "complete"],
    ["approval_pending", ["submit"], "submit"],
    ["approved", ["approve"], "approve"],
    ["approved", ["approve"], "submit"],
    ["rejected", ["reject"], "approve"],
    ["rejected", ["reject"], "reject"],
    ["rejected", ["reject"], "complete"],
    ["completed", ["approve", "complete"], "reject"],
    ["completed", ["approve", "complete"], "complete"],
    ["completed", ["approve", "complete"], "fail"],
  ])("%s after %j refuses %s, and nothing changes", async (status, steps, illegal) => {
    const { draft, admin, eventCount } = await withDrafts();
    const { id } = await draft();
    for (const step of steps) await admin.ok.post(`/intents/${id}/${step}`);
    const [before, events] = [await admin.ok.get(`/intents/${id}`), eventCount()];
    expect(before.status).toBe(status);

    expect((await admin.post(`/intents/${id}/${illegal}`)).status).toBe(409);
    expect(await admin.ok.get(`/intents/${id}`)).toEqual(before);
    expect(eventCount()).toBe(events);
  });

  test("under a draft or an ended intent, even reading is denied", async () => {
    const { draft, admin, agent } = await withDrafts();
    const intent = await draft();
    const read = () => agent.act(intent, fileAction("read", "README.md"));
    expect(rulesOf(await read())).toEqual(["intent.draft"]);
    await admin.ok.post(`/intents/${intent.id}/reject`);
    expect(await read()).toMatchObject({ decision: "deny", reasons: [{ rule: "intent.ended" }] });
  });
});

describe("queries", () => {
  test("by session, status, risk and sender, newest first", async () => {
    const { draft, listed, admin, agent, requester } = await withDrafts();
    const first = await draft({ sessionId: "one" });
    const second = await draft({ sessionId: "one" });
    const third = await draft({ sessionId: "two" });
    const routine = await agent.open("Fix the failing unit tests");
    await admin.ok.post(`/intents/${third.id}/approve`);

    expect(await listed("sessionId=one")).toEqual([second.id, first.id]);
    expect(await listed("status=draft")).toEqual([second.id, first.id]);
    expect(await listed("status=approved")).toEqual([routine.id, third.id]);
    expect(await listed("riskLevel=high")).toEqual([third.id, second.id, first.id]);
    expect(await listed("riskLevel=high&status=approved&sessionId=")).toEqual([third.id]);
    expect(await listed(`senderId=${agent.id}`)).toEqual([routine.id]);
    expect(await listed(`senderId=${requester.id}&sessionId=two`)).toEqual([third.id]);
  });
});

describe("capture", () => {
  test("a preview shows the structure and the route, and stores nothing", async () => {
    const { requester, agent, workspace, eventCount } = await withDrafts();
    const events = eventCount();
    const preview = await requester.ok.post("/intents/preview", {
      rawInput: DEPLOY,
      workspace,
      agentId: agent.id,
    });
    expect(preview).toMatchObject({
      structured: { riskLevel: "high" },
      approval: { mode: "people", quorum: 1, separateDuties: true },
    });
    expect(eventCount()).toBe(events);
  });

  test("what an agent claims never lowers the risk, but may raise it", async () => {
    const { agent } = await startInstallation();
    const understated = await agent.open(DEPLOY, { structured: { riskLevel: "low", permissions: [] } });
    expect(understated).toMatchObject({ status: "approval_pending", structured: { riskLevel: "high" } });
    const cautious = await agent.open("Fix a typo", { structured: { riskLevel: "high" } });
    expect(cautious.status).toBe("approval_pending");
  });

  test("a permission that an agent claims for itself waits for a person", async () => {
    const { agent } = await startInstallation();
    const permissions = [{ resource: "process", actions: ["execute"], scope: "git.push" }];
    const intent = await agent.open("Fix a typo", { structured: { riskLevel: "low", permissions } });
    expect(intent.status).toBe("approval_pending");
    expect((await agent.act(intent, command("git push"))).decision).toBe("ask");
  });

  test("a person must name the agent, and the workspace must be inside its roots", async () => {
    const { requester, agent, workspace, scratch } = await withDrafts();
    expect(await requester.post("/intents", { rawInput: DEPLOY, workspace })).toMatchObject(
      problem(400, "invalid_input"),
    );
    for (const outside of ["/etc", `${scratch.at("roots")}-sibling`, `${workspace}/../..`]) {
      expect(await agent.post("/intents", { rawInput: DEPLOY, workspace: outside })).toMatchObject(
        problem(403, "workspace_outside_roots"),
      );
    }
  });

  test("an agent can neither edit nor submit a person's draft", async () => {
    const { draft, agent, requester } = await withDrafts();
    const { id } = await draft();
    expect((await agent.post(`/intents/${id}/revisions`, { rawInput: "Push" })).status).toBe(403);
    expect((await agent.post(`/intents/${id}/submit`)).status).toBe(403);
    expect((await agent.post(`/intents/${id}/fail`)).status).toBe(403);
    const edited = await requester.ok.post(`/intents/${id}/revisions`, { rawInput: "Fix a typo" });
    expect(edited).toMatchObject({ status: "draft", revision: 2, structured: { riskLevel: "low" } });
  });
});
