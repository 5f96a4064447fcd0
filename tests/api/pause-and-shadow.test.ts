import { expect, test } from "vitest";
import { command } from "../support/actions";
import { problem, rulesOf, startInstallation } from "../support/installation";

const FIX = "Fix the failing tests, but don't touch migrations/";

async function decisionOf(agent) {
  return (await agent.act(await agent.open(FIX), command("ls"))).decision;
}

test("a pause denies one agent's next action, in shadow mode too, and survives a restart", async () => {
  const { agent, addAgent, addPerson, admin, owner, restart } = await startInstallation();
  const [operator, other] = [await addPerson("operator", "Operator"), await addAgent()];
  await admin.ok.patch(`/agents/${agent.id}`, { mode: "shadow" });
  const intent = await agent.open(FIX);
  expect((await agent.act(intent, command("ls"))).decision).toBe("allow");

  const paused = await operator.ok.post(`/agents/${agent.id}/pause`, { reason: "It loops" });
  expect(paused).toMatchObject({ paused: true, pause: { byName: "Operator", reason: "It loops" } });
  expect(rulesOf(await agent.act(intent, command("ls")))).toEqual(["agent.paused"]);
  await restart();
  expect([await decisionOf(agent), await decisionOf(other)]).toEqual(["deny", "allow"]);

  await owner.ok.post(`/agents/${agent.id}/pause`);
  expect(await owner.post(`/agents/${agent.id}/resume`)).toMatchObject(problem(403, "forbidden"));
  await operator.ok.post(`/agents/${agent.id}/resume`);
  expect(await decisionOf(agent)).toBe("allow");
  expect(await operator.post(`/agents/${agent.id}/resume`)).toMatchObject(problem(409, "wrong_state"));
});

test("a pause of all covers later agents and approved actions, and its end leaves single pauses", async () => {
  const { agent, addAgent, admin, owner } = await startInstallation();
  const held = await agent.act(await agent.open(FIX), command("git push origin fix"));
  await admin.ok.post("/pause");
  const later = await addAgent();
  expect(await decisionOf(later)).toBe("deny");
  await owner.ok.post(`/approvals/${held.approvalId}/approve`);
  expect(rulesOf(await agent.ok.get(`/actions/${held.id}`))).toContain("agent.paused");

  await admin.ok.post(`/agents/${agent.id}/pause`);
  expect(await admin.ok.post("/resume")).toEqual({ paused: false });
  expect([await decisionOf(agent), await decisionOf(later)]).toEqual(["deny", "allow"]);
  const { items } = await admin.ok.get("/audit/events?type=agent.paused");
  expect(items.map(({ sentence }) => sentence)).toEqual(["admin paused coder.", "admin paused all agents."]);
});

test("the shadow report counts what would have been held, by rule, within the period and the caller's reach", async () => {
  const { agent: enforced, addAgent, addPerson, admin, owner, passSeconds } = await startInstallation();
  const agent = await addAgent({ name: "trial", mode: "shadow", ownerId: owner.id });
  await agent.act(await agent.open(FIX), command("git push origin old"));
  passSeconds(8 * 86_400);
  const intent = await agent.open(FIX);
  const commands = [
    "ls",
    "git push origin fix",
    "git push origin fix",
    "touch /srv/a /srv/b",
    "rm migrations/1.sql",
    "remit hook",
  ];
  for (const text of commands) await agent.act(intent, command(text));
  await enforced.act(await enforced.open(FIX), command("git push"));
  await admin.ok.patch(`/agents/${agent.id}`, { mode: "enforce" });

  const report = await owner.ok.get("/shadow");
  expect(report).toMatchObject({
    actions: 6,
    wouldAsk: 3,
    wouldDeny: 1,
    agents: [{ name: "trial" }],
    truncated: false,
  });
  expect(report.rules).toMatchObject([
    {
      rule: "intent.not_granted",
      wouldBe: "ask",
      count: 3,
      examples: [{ count: 2, intentId: intent.id }, { count: 1 }, { count: 1 }],
    },
    { rule: "constraint.protect_paths", wouldBe: "deny", count: 1 },
  ]);
  expect((await owner.ok.get("/shadow?days=30")).wouldAsk).toBe(4);
  const nothing = { actions: 0, agents: [], rules: [] };
  expect(await admin.ok.get(`/shadow?agentId=${enforced.id}`)).toMatchObject(nothing);
  expect(await (await addPerson("engineer")).ok.get(`/shadow?agentId=${agent.id}`)).toMatchObject(nothing);
});
