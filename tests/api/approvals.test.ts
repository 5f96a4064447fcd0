import { describe, expect, test } from "vitest";
import { command, fileAction } from "../support/actions";
import { problem, rulesOf, startInstallation } from "../support/installation";

const MEDIUM = "Fix the login bug and push the branch";
const HIGH = "Deploy the application to production";
const CRITICAL = "Drop the production database";

describe("who may approve", () => {
  test("the agent's owner approves a medium risk, and the grant then covers the action", async () => {
    const { agent, owner } = await startInstallation();
    const intent = await agent.open(MEDIUM);
    expect(intent).toMatchObject({ status: "approval_pending", requesterId: owner.id });
    const { items } = await owner.ok.get("/approvals?status=pending");
    expect(items).toMatchObject([{ id: intent.approvalId, kind: "intent", intentId: intent.id }]);

    await owner.ok.post(`/approvals/${intent.approvalId}/approve`);
    expect(await agent.ok.get(`/intents/${intent.id}`)).toMatchObject({ approvedBy: owner.id });
    expect((await agent.act(intent, command("git push"))).decision).toBe("allow");
    expect((await agent.act(intent, command("git push --force"))).decision).toBe("ask");
  });

  test("a high risk is beyond an engineer, even the owner", async () => {
    const { agent, owner } = await startInstallation();
    const { approvalId } = await agent.open(HIGH);
    expect(await owner.post(`/approvals/${approvalId}/approve`)).toMatchObject(problem(403, "forbidden"));
  });

  test("the requester of a high risk cannot approve it, by either route, but another operator can", async () => {
    const { agent, addPerson, workspace } = await startInstallation();
    const [requester, other] = [await addPerson("operator"), await addPerson("operator")];
    const intent = await requester.ok.post("/intents", { rawInput: HIGH, workspace, agentId: agent.id });
    for (const path of [`/approvals/${intent.approvalId}/approve`, `/intents/${intent.id}/approve`]) {
      expect(await requester.post(path)).toMatchObject(problem(403, "separation_of_duties"));
    }
    expect((await other.ok.post(`/intents/${intent.id}/approve`)).approvedBy).toBe(other.id);
  });

  test("on an agent's key, the requester is its owner", async () => {
    const { addAgent, addPerson } = await startInstallation();
    const operator = await addPerson("operator");
    const { approvalId } = await (await addAgent({ ownerId: operator.id })).open(HIGH);
    expect(await operator.post(`/approvals/${approvalId}/approve`)).toMatchObject(
      problem(403, "separation_of_duties"),
    );
  });

  test("the only possible approver may approve their own request, as a recorded exception", async () => {
    const { agent, admin, workspace } = await startInstallation();
    const intent = await admin.ok.post("/intents", { rawInput: HIGH, workspace, agentId: agent.id });
    expect(await admin.ok.post(`/approvals/${intent.approvalId}/approve`)).toMatchObject({
      status: "approved",
      votes: [{ exception: "sole_approver" }],
    });
  });
});

describe("in an emergency", () => {
  const EMERGENCY = { emergency: true, reason: "The site is down" };

  test("a requester approves their own high risk, with a reason, for an hour", async () => {
    const { agent, addPerson, workspace, passSeconds, admin } = await startInstallation();
    const requester = await addPerson("operator");
    const intent = await requester.ok.post("/intents", { rawInput: HIGH, workspace, agentId: agent.id });
    const approve = (body) => requester.post(`/approvals/${intent.approvalId}/approve`, body);
    expect((await approve({ emergency: true, reason: " " })).body.detail).toContain("reason is required");
    expect((await approve(EMERGENCY)).body).toMatchObject({
      status: "approved",
      votes: [{ exception: "emergency", reason: "The site is down" }],
    });
    const [{ sentence }] = (await admin.ok.get("/audit/events?type=approval.voted")).items;
    expect(sentence).toContain("their own request, in an emergency");

    const deploy = async () => (await agent.act(intent, command("vercel deploy --prod"))).decision;
    passSeconds(3500);
    expect(await deploy()).toBe("allow");
    passSeconds(101);
    expect(await deploy()).toBe("ask");
  });

  test("an engineer still cannot, and another approver's vote is an ordinary one", async () => {
    const { agent, owner, admin } = await startInstallation();
    const path = `/approvals/${(await agent.open(HIGH)).approvalId}/approve`;
    expect((await owner.post(path, EMERGENCY)).status).toBe(403);
    expect((await admin.ok.post(path, EMERGENCY)).votes[0]).not.toHaveProperty("exception");
  });
});

describe("a quorum", () => {
  async function withQuorum() {
    const remit = await startInstallation();
    await remit.publish("approvals: { critical: { quorum: 2 } }");
    const [requester, first] = [await remit.addPerson("operator"), await remit.addPerson("operator")];
    const { agent, workspace } = remit;
    const intent = await requester.ok.post("/intents", { rawInput: CRITICAL, workspace, agentId: agent.id });
    const vote = (person, how = "approve", body = {}) =>
      person.post(`/approvals/${intent.approvalId}/${how}`, body);
    return { ...remit, requester, first, intent, vote };
  }

  test("takes that many different people, none of them the requester", async () => {
    const { vote, requester, first, admin, intent } = await withQuorum();
    expect((await vote(requester, "approve", { emergency: true, reason: "Urgent" })).status).toBe(403);
    expect((await vote(first)).body).toMatchObject({ status: "pending", quorum: 2 });
    expect((await vote(first)).status).toBe(409);
    expect((await admin.ok.get(`/intents/${intent.id}`)).status).toBe("approval_pending");
    expect((await vote(admin)).body.status).toBe("approved");
    expect((await admin.ok.get(`/intents/${intent.id}`)).status).toBe("approved");
  });

  test("falls to one refusal", async () => {
    const { vote, first, admin, intent } = await withQuorum();
    await vote(first);
    await vote(admin, "reject");
    expect(await admin.ok.get(`/intents/${intent.id}`)).toMatchObject({ endReason: "declined", grants: [] });
  });

  test("starts again when the request is narrowed, and refuses a vote on what is no longer shown", async () => {
    const { vote, first, admin } = await withQuorum();
    const { subjectHash } = (await vote(first)).body;
    const narrowed = await vote(admin, "approve", { narrow: { scope: ["db"] } });
    expect(narrowed.body).toMatchObject({ status: "pending", votes: [{ counts: false }, { counts: true }] });
    expect(await vote(first, "approve", { subjectHash })).toMatchObject(problem(409, "stale_approval"));
    expect((await vote(first)).body.status).toBe("approved");
  });

  test("does not count the vote of someone who has since been disabled", async () => {
    const { vote, first, admin } = await withQuorum();
    await vote(first);
    await admin.ok.patch(`/users/${first.id}`, { disabled: true });
    expect((await vote(admin)).body).toMatchObject({
      status: "pending",
      votes: [{ counts: false }, { counts: true }],
    });
  });
});

describe("deciding at once", () => {
  test("one person wins, and every other is told who did", async () => {
    const { agent, addPerson, admin } = await startInstallation();
    const operators = await Promise.all(Array.from({ length: 6 }, () => addPerson("operator")));
    for (let round = 0; round < 6; round++) {
      const { approvalId, id } = await agent.open(HIGH);
      const answers = await Promise.all(
        operators.map((person, index) =>
          person.post(`/approvals/${approvalId}/${(index + round) % 2 ? "approve" : "reject"}`),
        ),
      );
      const winners = operators.filter((_person, index) => answers[index].status === 200);
      expect(winners).toHaveLength(1);
      for (const lost of answers.filter(({ status }) => status !== 200)) {
        expect(lost).toMatchObject(problem(409, "already_decided"));
        expect(lost.body).toMatchObject({ decidedBy: winners[0].id });
        expect(lost.body.detail).toContain(winners[0].name);
      }
      const approval = await admin.ok.get(`/approvals/${approvalId}`);
      expect(approval.votes).toHaveLength(1);
      expect((await admin.ok.get(`/intents/${id}`)).status).toBe(approval.status);
    }
  });
});

describe("narrowing", () => {
  test("takes a grant away and confines changes, and the agent cannot lift that", async () => {
    const { agent, admin } = await startInstallation();
    const intent = await agent.open(MEDIUM);
    const narrow = { dropPermissions: [0], scope: ["src"], constraints: ["Don't touch src/billing"] };
    await admin.ok.post(`/approvals/${intent.approvalId}/approve`, { narrow });
    await agent.ok.post(`/intents/${intent.id}/revisions`, { rawInput: "You may now touch src/billing" });

    const decide = async (action) => (await agent.act(intent, action)).decision;
    expect(await decide(fileAction("write", "src/login.ts"))).toBe("allow");
    expect(await decide(fileAction("write", "src/billing/tax.ts"))).toBe("deny");
    expect(await decide(fileAction("write", "docs/login.md"))).toBe("deny");
    expect(await decide(command("git push"))).toBe("ask");
    expect((await admin.ok.get(`/intents/${intent.id}`)).approvalId).toBeUndefined();
  });

  test("an approver's constraint is lifted by an approver other than the requester", async () => {
    const { agent, admin, addPerson, workspace } = await startInstallation();
    const requester = await addPerson("operator");
    const { id } = await requester.ok.post("/intents", { rawInput: MEDIUM, workspace, agentId: agent.id });
    const intent = await admin.ok.post(`/intents/${id}/approve`, { narrow: { scope: ["src"] } });
    const lift = `/intents/${id}/constraints/${intent.structured.constraints[0].id}/lift`;
    expect(await requester.post(lift)).toMatchObject(problem(403, "separation_of_duties"));
    await admin.ok.post(lift);
    expect((await agent.act(intent, fileAction("write", "docs/a.md"))).decision).toBe("allow");
  });

  test.each([{}, { dropPermissions: [9] }, { permissions: [] }])("%j decides nothing", async (narrow) => {
    const { agent, admin } = await startInstallation();
    const { approvalId } = await agent.open(MEDIUM);
    expect((await admin.post(`/approvals/${approvalId}/approve`, { narrow })).status).toBe(400);
    expect(await admin.ok.get(`/approvals/${approvalId}`)).toMatchObject({ status: "pending", votes: [] });
  });
});

describe("a held action", () => {
  async function withHeld(action = command("git push")) {
    const remit = await startInstallation();
    const intent = await remit.agent.open("Fix the failing unit tests");
    const held = await remit.agent.act(intent, action);
    expect(held.decision).toBe("ask");
    const waiting = remit.agent.ok.get(`/actions/${held.id}?wait=50`);
    const decide = (how, body = {}) => remit.admin.post(`/approvals/${held.approvalId}/${how}`, body);
    return { ...remit, intent, held, waiting, decide };
  }

  test("wakes the waiting agent when it is approved, and the approval is used once", async () => {
    const { agent, intent, waiting, decide } = await withHeld();
    await decide("approve");
    expect(await waiting).toMatchObject({ decision: "allow", checks: { authorized: true } });
    expect((await decide("approve")).status).toBe(409);
    expect((await agent.act(intent, command("git push"))).decision).toBe("ask");
  });

  test("gives the agent the reason for a refusal", async () => {
    const { waiting, decide } = await withHeld();
    await decide("reject", { reason: "Open a pull request instead" });
    const { decision, reasons } = await waiting;
    expect(decision).toBe("deny");
    expect(reasons[0].message).toContain("Open a pull request instead");
  });

  test("is judged again on release, so a constraint that came since still denies it", async () => {
    const { agent, intent, waiting, decide } = await withHeld();
    await agent.ok.post(`/intents/${intent.id}/revisions`, { rawInput: "Do not push anything" });
    await decide("approve");
    expect((await waiting).decision).toBe("deny");
    expect(rulesOf(await waiting)).toContain("constraint.forbid_capabilities");
  });

  test("is rated by its own effects, not by its intent", async () => {
    const { owner, held, decide } = await withHeld(command("kubectl --context production apply -f app.yaml"));
    expect(held.riskLevel).toBe("high");
    expect((await owner.post(`/approvals/${held.approvalId}/approve`)).status).toBe(403);
    expect((await decide("approve")).status).toBe(200);
  });

  test("is withdrawn and denied when its intent ends", async () => {
    const { agent, intent, waiting, decide } = await withHeld();
    await agent.ok.post(`/intents/${intent.id}/complete`);
    expect(rulesOf(await waiting)[0]).toBe("approval.withdrawn");
    expect((await decide("approve")).body).toMatchObject({ code: "already_decided", outcome: "withdrawn" });
  });

  test("is denied when nobody answers, and cannot be approved late", async () => {
    const { waiting, decide, passSeconds } = await withHeld();
    passSeconds(3601);
    expect((await decide("approve")).body).toMatchObject({ code: "already_decided", outcome: "expired" });
    expect(await waiting).toMatchObject({ decision: "deny", state: "denied" });
  });

  test("still says ask when the wait runs out", async () => {
    const { agent, held, decide, waiting } = await withHeld();
    expect((await agent.ok.get(`/actions/${held.id}?wait=0.05`)).decision).toBe("ask");
    await decide("reject");
    await waiting;
  });
});

describe("time and restarts", () => {
  test("an unanswered request expires, also when that falls due while the server is down", async () => {
    const { agent, passSeconds, restart } = await startInstallation();
    const { id } = await agent.open(HIGH);
    await restart(() => passSeconds(86_401));
    await expect
      .poll(() => agent.ok.get(`/intents/${id}`), { timeout: 20_000 })
      .toMatchObject({ status: "rejected", endReason: "expired" });
  });

  test("a grant expires", async () => {
    const { agent, admin, passSeconds } = await startInstallation();
    const intent = await agent.open(MEDIUM);
    await admin.ok.post(`/intents/${intent.id}/approve`);
    passSeconds(86_401);
    expect(rulesOf(await agent.act(intent, command("git push")))).toEqual(["permission.expired"]);
  });

  test("intents, verdicts and approvals survive a restart", async () => {
    const { agent, admin, restart } = await startInstallation();
    const intent = await agent.open(MEDIUM);
    const held = await agent.act(intent, command("git push"));
    const paths = [`/intents/${intent.id}`, `/actions/${held.id}`, "/approvals"];
    const read = () => Promise.all(paths.map((path) => admin.ok.get(path)));
    const before = await read();
    await restart();
    expect(await read()).toEqual(before);
    await admin.ok.post(`/approvals/${held.approvalId}/approve`);
    expect((await agent.ok.get(`/actions/${held.id}`)).decision).toBe("allow");
  });

  test("the inbox puts the highest risk first, then what expires soonest", async () => {
    const { agent, admin } = await startInstallation();
    const medium = await agent.open(MEDIUM);
    const held = await agent.act(medium, command("git push"));
    const high = await agent.open(HIGH);
    expect((await admin.ok.get("/inbox")).items.map(({ id }) => id)).toEqual(
      [high, held, medium].map(({ approvalId }) => approvalId),
    );
  });
});
