import { describe, expect, test } from "vitest";
import { command, fileAction } from "../support/actions";
import { eventually } from "../support/eventually";
import { problem, rulesOf } from "../support/installation";
import { startPlanning, statusesOf, writing } from "../support/plans";

const task = { id: "a", owns: "a.txt", task: "Write a.txt", check: "test -s a.txt" };
const writes = (content) => ({ actions: [fileAction("write", "a.txt", content)] });
const REFUSED = { passed: false, findings: ["It is misspelt."] };

test("a failed verification goes back to the architect, and the second round is certified and sealed", async () => {
  const { admin, withRoles, settled, read } = await startPlanning();
  const { intent, architect, engineer, verifier } = await withRoles();
  const stage = async () =>
    (await admin.ok.get(`/intents/${intent.id}/work`)).stages.find(({ state }) => state === "current").stage;
  await architect.next();
  expect(await stage()).toBe("REASON");
  await architect.answer({ plan: { steps: [task, writing("b")] } });
  expect((await engineer.answer(writes("helo\n"))).brief.step.task).toBe("Write a.txt");
  const { brief } = await verifier.next();
  expect([await stage(), brief.diffs[0]]).toEqual([
    "VERIFY",
    { path: "a.txt", diff: expect.stringContaining("+helo") },
  ]);
  await verifier.answer(REFUSED);

  const second = await architect.answer({ plan: { steps: [task] } });
  expect(second.brief).toMatchObject({ round: 2, findings: [{ text: "It is misspelt.", role: "verifier" }] });
  await engineer.answer(writes("hello\n"));
  await verifier.answer({ passed: true });
  expect([(await settled({ id: second.planId })).status, read("a.txt")]).toEqual(["sealed", "hello\n"]);
  const { statement, diffs } = await verifier.ok.get(`/plans/${second.planId}/seal`);
  expect(statement).toMatchObject({ verdict: "certified", certifiedBy: verifier.id, authorId: architect.id });
  expect(diffs).toMatchObject([{ path: "a.txt", before: null }, { path: "b.txt" }]);
  expect([(await engineer.ok.get(`/intents/${intent.id}`)).status, await stage()]).toEqual([
    "completed",
    "REFLECT",
  ]);
});

test("an intent's own check that fails after the seal goes back to the architect too, and every verdict replays", async () => {
  const { admin, withRoles } = await startPlanning();
  const { intent, architect, verifier } = await withRoles({
    structured: { checks: [{ type: "file", path: "b.txt" }] },
  });
  for (const id of ["a", "b"]) {
    const { brief } = await architect.answer({ plan: { steps: [writing(id)] } });
    expect(brief.findings.map(({ text }) => text)).toEqual(
      id === "a" ? [] : [expect.stringContaining("b.txt")],
    );
    await verifier.act(intent, fileAction("write", "c.txt", ""));
    await verifier.answer({ passed: true });
  }
  await eventually(async () =>
    expect((await admin.ok.get(`/intents/${intent.id}`)).status).toBe("completed"),
  );
  const { id } = await admin.ok.post("/world-model/scans");
  await eventually(async () =>
    expect((await admin.ok.get(`/world-model/scans/${id}`)).report).toMatchObject({ findings: [] }),
  );
});

describe("powers", () => {
  test("only the engineer changes anything, and only what a step that it holds owns", async () => {
    const { agent, addAgent, withRoles, put, read } = await startPlanning();
    const { intent, architect, engineer, verifier, coordinator } = await withRoles({ coordinated: true });
    const rulesFor = async (who, action) => rulesOf(await who.act(intent, action));
    put("test.sh", "echo tested; echo x > a.txt");
    for (const who of [architect, verifier, coordinator, agent, engineer]) {
      const rule = who === engineer ? "role.unplanned" : "role.read_only";
      for (const action of [
        fileAction("write", "a.txt", ""),
        command("git commit -m x"),
        command("bash test.sh"),
      ])
        expect(await rulesFor(who, action)).toContain(rule);
      expect((await who.act(intent, command("cat test.sh > /tmp/copy"))).decision).toBe("allow");
    }
    const { result } = await verifier.act(intent, command("bash test.sh", { execute: true }));
    expect([result.output, read("a.txt")]).toEqual([expect.stringMatching(/tested\n.*Read-only/), undefined]);
    const stranger = await addAgent({ name: "stranger" });
    expect(await stranger.post(`/intents/${intent.id}/actions`, command("ls"))).toMatchObject({
      status: 404,
    });
    expect(await verifier.post(`/intents/${intent.id}/fail`)).toMatchObject({ status: 404 });

    await architect.answer({ plan: { steps: [task] } });
    await coordinator.answer({ passed: true });
    await engineer.next();
    expect(await rulesFor(engineer, fileAction("write", "b.txt", ""))).toContain("role.not_owned");
    expect(await rulesFor(verifier, fileAction("write", "a.txt", ""))).toContain("role.read_only");
    await engineer.act(intent, fileAction("write", "a.txt", "mine", { execute: true }));
    await engineer.answer({});
    expect((await verifier.next()).brief.diffs).toMatchObject([{ path: "a.txt" }]);
  });

  test("an engineer cannot pass its own design, certify its own work or complete the intent", async () => {
    const { agent, admin, withRoles, settled } = await startPlanning();
    const { intent, architect, engineer, verifier } = await withRoles();
    const refused = problem(403, "separation_of_duties");
    const propose = (who) => who.post(`/intents/${intent.id}/plans`, { steps: [writing("a")] });
    expect(await propose(verifier)).toMatchObject(refused);
    const { body: plan } = await propose(engineer);
    expect(plan.status).toBe("in_review");
    expect(await propose(architect)).toMatchObject(problem(409, "wrong_state"));
    const pass = async (who, role) =>
      who.post(`/handoffs/${(await role.next()).id}/answer`, { passed: true });
    expect(await pass(engineer, architect)).toMatchObject(refused);
    await pass(architect, architect);
    for (const who of [engineer, architect]) expect(await pass(who, verifier)).toMatchObject(refused);
    expect(await agent.post(`/intents/${intent.id}/complete`)).toMatchObject(problem(409, "wrong_state"));
    expect(await engineer.post(`/plans/${plan.id}/cancel`)).toMatchObject(refused);
    expect(await engineer.post(`/plans/${plan.id}/findings`, { findings: ["Fine"] })).toMatchObject(refused);
    const { items } = await admin.ok.get(`/intents/${intent.id}/events`);
    expect(items.map(({ sentence }) => sentence)).toContain("engineer asked to certify the work: denied.");

    await verifier.ok.post(`/plans/${plan.id}/findings`, { findings: ["It drifts."] });
    await admin.ok.post(`/agents/${verifier.id}/pause`);
    expect((await pass(verifier, verifier)).body.detail).toContain("paused");
    await admin.ok.post(`/agents/${verifier.id}/resume`);
    await pass(verifier, verifier);
    expect(await settled(plan)).toMatchObject({ status: "sealed", findings: [{ text: "It drifts." }] });
  });

  test("a script that changes what its step does not own fails the step, and is undone", async () => {
    const { withRoles, settled, put, read } = await startPlanning();
    const { architect, engineer } = await withRoles();
    put("edit.sh", "echo a > a.txt; echo b > b.txt");
    const { planId } = await architect.answer({ plan: { steps: [task] } });
    await engineer.answer({ actions: "bash edit.sh" });
    expect((await settled({ id: planId })).detail).toContain("changed b.txt, which the step does not own");
    expect(["a.txt", "b.txt"].map(read)).toEqual([undefined, undefined]);
    expect((await architect.next()).brief.findings[0].text).toContain("b.txt");
  });

  test("the architect's and the coordinator's word never stands in for a person's", async () => {
    const { admin, withRoles, get, read } = await startPlanning();
    const { architect, coordinator } = await withRoles({ coordinated: true });
    const steps = [{ id: "a", actions: [fileAction("write", "../note", "x")], check: "true" }];
    const { planId: id } = await architect.answer({ plan: { steps } });
    expect((await admin.ok.get("/approvals?status=pending")).items).toEqual([]);
    await coordinator.answer({ passed: true });
    await eventually(async () => expect((await get({ id })).status).toBe("approval_pending"));
    await coordinator.ok.post(`/plans/${id}/cancel`, { reason: "Not today" });
    expect([(await admin.ok.get("/approvals?status=pending")).items, read("../note")]).toEqual([
      [],
      undefined,
    ]);
  });
});

describe("a person is asked", () => {
  test("once the rounds are spent, and can grant another or confirm the work", async () => {
    const { owner, withRoles, settled, get } = await startPlanning({ policy: { max_rounds: 1 } });
    const { architect, verifier } = await withRoles();
    async function round() {
      const { planId: id } = await architect.answer({ plan: { steps: [writing("a")] } });
      await verifier.answer(REFUSED);
      expect(await settled({ id })).toMatchObject({
        status: "held",
        heldAt: "verifying",
        fault: "not_certified",
      });
      return id;
    }
    const first = await round();
    await owner.ok.post(`/plans/${first}/retry`);
    const id = await round();
    await owner.ok.post(`/plans/${id}/skip`, { reason: "The spelling is right" });
    expect([(await get({ id: first })).status, (await settled({ id })).status]).toEqual(["failed", "sealed"]);
    expect((await owner.ok.get(`/plans/${id}/seal`)).statement.certifiedBy).toBe(owner.id);
  });

  test("when an agent gives no answer, which never passes, and whose late answer is refused", async () => {
    const { owner, withRoles, settled, passSeconds, read } = await startPlanning();
    const { intent, architect, engineer, verifier } = await withRoles();
    const { planId: id } = await architect.answer({ plan: { steps: [task] } });
    const late = await engineer.next();
    await engineer.act(intent, fileAction("write", "a.txt", "half", { execute: true }));
    passSeconds(1801);
    expect(statusesOf(await settled({ id }))).toEqual({ a: "held" });
    expect(await engineer.post(`/handoffs/${late.id}/answer`, writes("late"))).toMatchObject(
      problem(409, "wrong_state"),
    );

    await owner.ok.post(`/plans/${id}/retry`, { stepId: "a" });
    await engineer.next();
    expect(read("a.txt")).toBeUndefined();
    await engineer.answer(writes("whole"));
    await verifier.ok.post(`/handoffs/${(await verifier.next()).id}/decline`, { reason: "No tools" });
    expect((await settled({ id })).detail).toBe("The verifier declined to verify the work. No tools");
    await owner.ok.post(`/plans/${id}/retry`);
    await verifier.answer({ passed: true });
    expect((await settled({ id })).status).toBe("sealed");
  });
});

test("roles are named by a person, once, each to a different agent that may work there", async () => {
  const { agent, admin, owner, addAgent, withRoles, workspace } = await startPlanning();
  const { intent: named, roles } = await withRoles();
  const intent = await agent.open("Tidy up the code");
  const name = (who, given, { id } = intent) => who.post(`/intents/${id}/roles`, { roles: given });
  expect(await name(agent, roles)).toMatchObject(problem(403, "forbidden"));
  expect(await agent.post("/intents", { rawInput: "Tidy", workspace, roles })).toMatchObject(
    problem(403, "forbidden"),
  );
  expect((await name(admin, { ...roles, verifier: roles.engineer })).body.detail).toContain(
    "a different agent",
  );
  const far = await addAgent({ name: "far", workspaces: ["/srv/other"] });
  expect(await name(admin, { ...roles, verifier: far.id })).toMatchObject(
    problem(403, "workspace_outside_roots"),
  );
  expect(await name(owner, { ...roles, verifier: far.id })).toMatchObject(problem(400, "invalid_input"));
  expect(await name(admin, roles, named)).toMatchObject(problem(409, "wrong_state"));
  expect((await name(owner, roles)).body).toMatchObject({ shape: "loop", plans: [{ status: "designing" }] });
});

test("the world model can require the shape that suits a risk", async () => {
  const { agent, admin, withRoles } = await startPlanning({ policy: { require_roles: ["medium"] } });
  const write = fileAction("write", "a.txt", "");
  const simple = await agent.open("Tidy up the code");
  expect((await agent.act(simple, write)).decision).toBe("allow");
  expect(rulesOf(await agent.act(simple, command("git push origin fix")))).toContain("role.required");

  const request = "Tidy up the code and push it";
  const moderate = await agent.open(request);
  expect(await agent.ok.get(`/intents/${moderate.id}/work`)).toMatchObject({
    suggestedShape: "loop",
    requiredShape: "loop",
  });
  expect(rulesOf(await agent.act(moderate, write))).toContain("role.required");
  expect((await agent.act(moderate, command("cat a.txt"))).decision).toBe("allow");

  const { intent, architect, verifier } = await withRoles({ request });
  expect((await architect.ok.get("/handoffs")).items).toEqual([]);
  await admin.ok.post(`/intents/${intent.id}/approve`);
  await architect.answer({ plan: { steps: [writing("a")] } });
  expect((await verifier.next()).kind).toBe("verify");
});
