import { describe, expect, test } from "vitest";
import { command } from "../support/actions";
import { eventually } from "../support/eventually";
import { problem, startInstallation } from "../support/installation";

const [MEDIUM, HIGH] = ["Push the branch", "Deploy to production"];

async function withTeam(settings = {}) {
  const remit = await startInstallation();
  const operator = await remit.addPerson("operator");
  const team = await remit.admin.ok.post("/teams", {
    name: "Payments",
    memberIds: [operator.id],
    ...settings,
  });
  await remit.admin.ok.patch(`/agents/${remit.agent.id}`, { teamId: team.id });
  const read = ({ approvalId }) => remit.admin.ok.get(`/approvals/${approvalId}`);
  const escalated = (opened) =>
    eventually(async () => {
      const approval = await read(opened);
      expect(approval.escalatedAt).toBeDefined();
      return approval;
    });
  const jobsRun = (kind) =>
    eventually(() => expect(remit.sql(`SELECT id FROM "Job" WHERE kind = ?`, kind)).toEqual([]));
  return { ...remit, operator, team, read, escalated, jobsRun };
}

test("a team is made, changed and deleted on the record, and bad input changes nothing", async () => {
  const { admin, agent, owner, operator, team, eventCount, read, addPerson } = await withTeam();
  const path = `/teams/${team.id}`;
  expect(team).toMatchObject({ escalateAfterSeconds: 300, members: [{ id: operator.id, role: "operator" }] });
  expect(await owner.ok.get(`/agents/${agent.id}`)).toMatchObject({ teamId: team.id, teamName: "Payments" });
  expect((await admin.ok.get(`/agents?teamId=${team.id}`)).items).toMatchObject([{ id: agent.id }]);
  expect((await owner.ok.get("/teams")).items).toMatchObject([{ id: team.id, agentCount: 1 }]);
  expect((await (await addPerson("engineer")).ok.get("/teams")).items).toEqual([]);

  const events = eventCount();
  expect(await admin.post("/teams", { name: " Payments " })).toMatchObject(problem(409, "already_exists"));
  expect(await admin.post(`${path}/delete`)).toMatchObject(problem(409, "wrong_state"));
  for (const refused of [
    await admin.patch(path, { name: "Other", memberIds: [owner.id, "nobody"] }),
    await admin.patch(path, { escalateAfterSeconds: 29 }),
    await admin.patch(`/agents/${agent.id}`, { teamId: "nowhere" }),
    await admin.post("/agents", { name: "new", workspaces: ["/srv"], teamId: "nowhere" }),
  ]) {
    expect(refused).toMatchObject(problem(400, "invalid_input"));
  }
  expect(eventCount()).toBe(events);
  expect(await admin.ok.get(path)).toEqual({ ...team, agentCount: 1 });

  await admin.ok.patch(path, { name: "Billing", memberIds: [owner.id, owner.id, operator.id] });
  const opened = await agent.open(MEDIUM);
  expect((await admin.ok.patch(`/agents/${agent.id}`, { teamId: null })).teamId).toBeUndefined();
  expect((await read(opened)).teamName).toBe("Billing");
  await admin.ok.post(`${path}/delete`);
  expect(await read(opened)).not.toHaveProperty("teamId");
  expect((await admin.ok.get("/audit/events?type=team")).items.map(({ sentence }) => sentence)).toEqual([
    expect.stringContaining("deleted the team Billing"),
    expect.stringContaining("changed the team Billing, which has 2 members"),
    expect.stringContaining("created the team Payments, which has 1 member."),
  ]);
});

test("a team neither gives the right to decide nor takes it", async () => {
  const { admin, agent, team, addPerson } = await withTeam();
  const [manager, engineer, outsider] = [
    await addPerson("manager"),
    await addPerson("engineer"),
    await addPerson("operator"),
  ];
  await admin.ok.patch(`/teams/${team.id}`, { memberIds: [manager.id, engineer.id] });
  const { approvalId } = await agent.open(MEDIUM);
  expect(await manager.post(`/approvals/${approvalId}/approve`)).toMatchObject(problem(403, "forbidden"));
  expect(await engineer.post(`/approvals/${approvalId}/approve`)).toMatchObject(problem(404, "not_found"));
  for (const queue of ["mine", team.id])
    expect((await engineer.ok.get(`/inbox?teamId=${queue}`)).total).toBe(0);
  expect(await outsider.ok.post(`/approvals/${approvalId}/approve`)).toMatchObject({ status: "approved" });
});

describe("escalation", () => {
  test("comes at the team's time, once, across a restart, and puts it in everyone's queue", async () => {
    const remit = await withTeam({ escalateAfterSeconds: 120 });
    const { admin, agent, operator, team, read, escalated, passSeconds } = remit;
    const outsider = await remit.addPerson("operator");
    const intent = await agent.open("Fix the tests");
    const held = await agent.act(intent, command("git push"));
    const teamless = await (await remit.addAgent()).open(MEDIUM);
    async function queue(person, teamId) {
      const ids = async (path) =>
        (await person.ok.get(`${path}?teamId=${teamId}`)).items.map(({ id }) => id).sort();
      expect(await ids("/approvals")).toEqual(await ids("/inbox"));
      return ids("/inbox");
    }
    expect(await queue(operator, "mine")).toEqual([held.approvalId]);
    expect(await queue(outsider, "mine")).toEqual([]);
    expect(await queue(outsider, team.id)).toEqual([held.approvalId]);
    expect(await queue(outsider, "none")).toEqual([teamless.approvalId]);

    await remit.restart(() => passSeconds(120));
    expect(await escalated(held)).toMatchObject({
      status: "pending",
      teamName: "Payments",
      escalationCause: "unanswered",
    });
    expect((await read(teamless)).escalatedAt).toBeUndefined();
    expect(await queue(outsider, "mine")).toEqual([held.approvalId]);

    // As after a crash between the job's work and its removal.
    await remit
      .services()
      .writer.commit((tx) => tx.enqueue("escalate-approval", { approvalId: held.approvalId }));
    passSeconds(180);
    await escalated(teamless);
    await remit.jobsRun("escalate-approval");
    const { items } = await admin.ok.get(`/intents/${intent.id}/events`);
    expect(items.filter(({ type }) => type === "approval.escalated")).toMatchObject([
      { actorId: "system", facts: { approvalId: held.approvalId, teamId: team.id, cause: "unanswered" } },
    ]);
  });

  test("leaves a closed approval alone, and comes before a short-lived one expires", async () => {
    const { agent, operator, publish, passSeconds, read, escalated, jobsRun } = await withTeam();
    await publish("approvals: { medium: { intent_expiry_seconds: 200 } }");
    const [answered, unanswered] = [await agent.open(MEDIUM), await agent.open(MEDIUM)];
    await operator.ok.post(`/approvals/${answered.approvalId}/reject`);
    passSeconds(100);
    expect((await escalated(unanswered)).status).toBe("pending");
    await jobsRun("escalate-approval");
    expect((await read(answered)).escalatedAt).toBeUndefined();
  });

  test("is immediate when the team could never approve", async () => {
    const { admin, agent, operator, workspace, publish, read, escalated, jobsRun } = await withTeam();
    const submit = (rawInput) => operator.ok.post("/intents", { rawInput, workspace, agentId: agent.id });
    const decidable = [await agent.open(HIGH), await submit(MEDIUM)];
    expect((await escalated(await submit(HIGH))).escalationCause).toBe("team_cannot_decide");

    await publish("approvals: { high: { quorum: 2 } }");
    expect((await escalated(await agent.open(HIGH))).escalationCause).toBe("team_cannot_decide");

    // The agent's owner still decides its medium risks.
    await admin.ok.patch(`/users/${operator.id}`, { disabled: true });
    decidable.push(await agent.open(MEDIUM));
    await jobsRun("route-approval");
    for (const opened of decidable) expect((await read(opened)).escalatedAt).toBeUndefined();
  });
});
