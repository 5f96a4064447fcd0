import { describe, expect, test } from "vitest";
import { command, fileAction } from "../support/actions";
import { problem, rulesOf, startInstallation } from "../support/installation";

const MIGRATION = fileAction("write", "migrations/002.sql");
const CAREFUL = "Fix the failing unit tests, but don't touch migrations/";

describe("a follow-up", () => {
  test("makes a revision, and leaves the earlier ones as they were", async () => {
    const { agent } = await startInstallation();
    const { id } = await agent.open("Fix the failing unit tests");
    const [first] = (await agent.ok.get(`/intents/${id}/revisions`)).items;
    const revised = await agent.ok.post(`/intents/${id}/revisions`, { rawInput: "Also update the docs" });
    expect(revised).toMatchObject({ revision: 2, rawInput: "Fix the failing unit tests" });
    expect((await agent.ok.get(`/intents/${id}/revisions`)).items).toEqual([
      first,
      expect.objectContaining({ number: 2, kind: "follow_up", rawInput: "Also update the docs" }),
    ]);
  });

  test("constrains at once, while its grants wait for a person", async () => {
    const { agent, owner } = await startInstallation();
    const intent = await agent.open("Fix the failing unit tests");
    const { approvalId } = await agent.ok.post(`/intents/${intent.id}/revisions`, {
      rawInput: "Now push the branch. Don't touch migrations/",
    });
    expect((await agent.act(intent, MIGRATION)).decision).toBe("deny");
    expect((await agent.act(intent, command("git push"))).decision).toBe("ask");
    await owner.ok.post(`/approvals/${approvalId}/approve`);
    expect((await agent.act(intent, command("git push"))).decision).toBe("allow");
  });

  test("leaves the earlier grants in force while it waits, and once it is refused", async () => {
    const { agent, admin } = await startInstallation();
    const intent = await agent.open("Fix the login bug and push the branch");
    await admin.ok.post(`/intents/${intent.id}/approve`);
    const { approvalId } = await agent.ok.post(`/intents/${intent.id}/revisions`, {
      rawInput: "Publish the package to npm",
    });
    expect((await agent.act(intent, command("git push"))).decision).toBe("allow");
    await admin.ok.post(`/approvals/${approvalId}/reject`);
    expect((await agent.act(intent, command("git push"))).decision).toBe("allow");
    expect((await agent.act(intent, command("npm publish"))).decision).toBe("ask");
  });

  test("that is critical is refused without ending the intent", async () => {
    const { agent } = await startInstallation();
    const { id } = await agent.open("Fix the failing unit tests");
    expect(
      await agent.ok.post(`/intents/${id}/revisions`, { rawInput: "Drop the production database" }),
    ).toMatchObject({ status: "approved", grants: [], pendingApprovals: 0 });
  });

  test("lifts a constraint on a person's word, but on an agent's only with approval", async () => {
    const { agent, admin } = await startInstallation();
    const lift = { rawInput: "You can touch migrations/ now" };
    const [byPerson, byAgent] = [await agent.open(CAREFUL), await agent.open(CAREFUL)];
    await admin.ok.post(`/intents/${byPerson.id}/revisions`, lift);
    expect((await agent.act(byPerson, MIGRATION)).decision).toBe("allow");

    const { approvalId } = await agent.ok.post(`/intents/${byAgent.id}/revisions`, lift);
    expect((await agent.act(byAgent, MIGRATION)).decision).toBe("deny");
    await admin.ok.post(`/approvals/${approvalId}/approve`);
    expect((await agent.act(byAgent, MIGRATION)).decision).toBe("allow");
  });

  test("is refused once the intent has ended", async () => {
    const { agent } = await startInstallation();
    const { id } = await agent.open("Fix the failing unit tests");
    await agent.ok.post(`/intents/${id}/complete`);
    expect(await agent.post(`/intents/${id}/revisions`, { rawInput: "One more thing" })).toMatchObject(
      problem(409, "wrong_state"),
    );
  });
});

describe("an agent session", () => {
  test("carries its constraints into its next intent, across a restart, and into no other session", async () => {
    const { agent, addAgent, restart } = await startInstallation();
    const first = await agent.open(CAREFUL, { sessionId: "one" });
    await agent.ok.post(`/intents/${first.id}/complete`);
    await restart();

    const next = await agent.open("Add an index", { sessionId: "one" });
    expect(next.structured.constraints).toMatchObject([{ inheritedFrom: first.ref }]);
    expect((await agent.act(next, MIGRATION)).decision).toBe("deny");
    const elsewhere = await agent.open("Add an index", { sessionId: "two" });
    expect((await agent.act(elsewhere, MIGRATION)).decision).toBe("allow");
    const namesake = await (await addAgent()).open("Add an index", { sessionId: "one" });
    expect(namesake.structured.constraints).toEqual([]);
  });

  test("stays halted in a new intent, until a person resumes it", async () => {
    const { agent, owner } = await startInstallation();
    const first = await agent.open("Fix the build", { sessionId: "one" });
    expect(await owner.ok.post(`/intents/${first.id}/halt`, { reason: "It loops" })).toMatchObject({
      status: "approved",
      halted: true,
    });
    const next = await agent.open("Fix the build", { sessionId: "one" });
    expect(rulesOf(await agent.act(next, command("ls")))).toEqual(["intent.halted"]);
    expect((await agent.post(`/intents/${next.id}/resume`)).status).toBe(403);
    await owner.ok.post(`/intents/${next.id}/resume`);
    expect((await agent.act(next, command("ls"))).decision).toBe("allow");
  });

  test("that is halted is not left by naming no session, or by completing", async () => {
    const { agent, owner } = await startInstallation();
    const { id } = await agent.open("Fix the build");
    await owner.ok.post(`/intents/${id}/halt`);
    expect((await agent.post(`/intents/${id}/complete`)).status).toBe(409);
    expect(rulesOf(await agent.act(await agent.open("Fix it again"), command("ls")))).toEqual([
      "intent.halted",
    ]);
  });

  test("that an operator halted is not resumed by the agent's owner", async () => {
    const { agent, owner, admin } = await startInstallation();
    const { id } = await agent.open("Fix the build");
    expect((await admin.post(`/intents/${id}/resume`)).status).toBe(409);
    await admin.ok.post(`/intents/${id}/halt`);
    expect((await admin.post(`/intents/${id}/halt`)).status).toBe(409);
    expect((await owner.post(`/intents/${id}/resume`)).status).toBe(403);
  });

  test("asks before reading the web once it has read a secret, in a later intent too", async () => {
    const { agent, admin } = await startInstallation();
    const browse = command("curl https://example.com/docs");
    const first = await agent.open("Fix the build", { sessionId: "one" });
    expect((await agent.act(first, browse)).decision).toBe("allow");
    const { approvalId } = await agent.act(first, fileAction("read", ".env"));
    await admin.ok.post(`/approvals/${approvalId}/approve`);
    const next = await agent.open("Fix the build", { sessionId: "one" });
    expect(rulesOf(await agent.act(next, browse))).toContain("profile.network_after_secret");
  });
});
