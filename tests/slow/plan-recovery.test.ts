import { expect, test } from "vitest";
import { command, fileAction } from "../support/actions";
import { eventually } from "../support/eventually";
import { problem, rulesOf } from "../support/installation";
import { startPlanning, statusesOf, untilThereIs, writing } from "../support/plans";

const logging = (id, then = "true") => ({ id, actions: `echo ${id} >> log; ${then}`, check: "true" });

/** A plan whose first step has written to `log`, and was then cut off. */
async function cutOff(others, policy = {}) {
  const remit = await startPlanning({ policy });
  const plan = await remit.submit([logging("a", untilThereIs("go")), ...others]);
  await eventually(() => expect(remit.read("log")).toBe("a\n"));
  await remit.restart();
  await remit.reached(plan, { a: "held" });
  remit.put("go");
  const steer = (verb, body = {}) =>
    remit.admin.ok.post(`/plans/${plan.id}/${verb}`, { stepId: "a", ...body });
  return { ...remit, plan, steer };
}

test.each([
  ["retry", {}],
  ["skip", { reason: "It is done" }],
])(
  "steps that share a file with a held one give up their places, and go on after a %s",
  async (verb, body) => {
    const others = [logging("b"), logging("c"), writing("free")];
    const { plan, steer, settled, reached, read } = await cutOff(others, { parallel_steps: 1 });
    await reached(plan, { b: "pending", c: "pending", free: "done" });
    expect((await settled(plan)).status).toBe("held");
    await steer(verb, body);
    expect([(await settled(plan)).status, read("log")]).toEqual(["sealed", "a\nb\nc\n"]);
  },
);

test("a retry that cannot put its action's changes back holds the step, and does not repeat them unasked", async () => {
  const { plan, steer, settled, put, read } = await cutOff([]);
  put("log", "a\nmine\n");
  await steer("retry");
  expect(await settled(plan)).toMatchObject({
    status: "held",
    detail: expect.stringContaining("log could not be put back, because it has changed since"),
  });
  expect(read("log")).toBe("a\nmine\n");
  await steer("retry");
  expect([(await settled(plan)).status, read("log")]).toEqual(["sealed", "a\nmine\na\n"]);
});

test("undoing a step leaves the new folder in which another is about to write", async () => {
  const { submit, settled, reached, put, read } = await startPlanning();
  const plan = await submit([
    {
      id: "a",
      owns: "out/a",
      actions: "mkdir -p out; touch out/a",
      check: `${untilThereIs("began")}; false`,
    },
    {
      id: "b",
      owns: "out/b",
      actions: `${untilThereIs("out")}; touch began; ${untilThereIs("go")}; echo b > out/b`,
      check: "true",
    },
  ]);
  await reached(plan, { a: "failed" });
  put("go");
  expect(statusesOf(await settled(plan))).toEqual({ a: "failed", b: "done" });
  expect(["out/a", "out/b"].map(read)).toEqual([undefined, "b\n"]);
});

test("undoing restores an ignored folder that the step owns, and that its script changed", async () => {
  const { run, put, read } = await startPlanning();
  put(".gitignore", "dist/\n");
  put("dist/old.js", "old");
  put("build.sh", "echo new > dist/old.js; echo new > dist/new.js");
  const plan = await run([{ id: "a", owns: "dist", actions: "bash build.sh", check: "false" }]);
  expect(plan.steps[0]).toMatchObject({ status: "failed", leftovers: [] });
  expect(["dist/old.js", "dist/new.js"].map(read)).toEqual(["old", undefined]);
});

test("a step's own undo follows any failed check, but not a guard that stopped it before any change", async () => {
  const { run, read } = await startPlanning();
  const step = (id, actions) => ({ id, actions, check: "false", undo: [fileAction("write", id, "undone")] });
  await run([step("checked", ["true"]), step("guarded", ["false", "touch guarded"])]);
  expect(["checked", "guarded"].map(read)).toEqual(["undone", undefined]);
});

test("an intent's checks do not complete it once roles have been named while they ran", async () => {
  const { admin, agent, addAgent, workspace, put } = await startPlanning();
  const roles = {};
  for (const name of ["architect", "engineer", "verifier"]) roles[name] = (await addAgent({ name })).id;
  const { id } = await admin.ok.post("/intents", {
    rawInput: "Tidy up the code",
    workspace,
    agentId: agent.id,
    structured: { checks: [{ type: "command", command: untilThereIs("go") }] },
  });
  const completing = agent.ok.post(`/intents/${id}/complete`);
  await eventually(async () => expect((await admin.ok.get(`/intents/${id}`)).status).toBe("verifying"));
  await admin.ok.post(`/intents/${id}/roles`, { roles });
  put("go");
  expect((await completing).status).toBe("verifying");
});

test("git may not discard the working tree while a step holds a file in it", async () => {
  const { agent, submit, reached } = await startPlanning();
  const plan = await submit([writing("a", { check: untilThereIs("never") })]);
  await reached(plan, { a: "checking" });
  const other = await agent.open("Tidy up the code");
  const isBarred = async (text) => rulesOf(await agent.act(other, command(text))).includes("lease.held");
  for (const text of ["git reset --hard", "git clean -fd"]) expect(await isBarred(text), text).toBe(true);
  for (const text of ["git restore b.txt", "git stash drop"]) expect(await isBarred(text), text).toBe(false);
});

test("an engineer's answer is refused if the server could not perform one of its compensations", async () => {
  const { withRoles } = await startPlanning();
  const { architect, engineer } = await withRoles();
  await architect.answer({ plan: { steps: [{ id: "a", owns: "a", task: "Register", check: "false" }] } });
  const call = {
    type: "api_call",
    parameters: { method: "POST", url: "http://127.0.0.1:1/" },
    compensate: { type: "file_write", parameters: { path: "a" } },
  };
  expect(
    await engineer.post(`/handoffs/${(await engineer.next()).id}/answer`, { actions: [call] }),
  ).toMatchObject(problem(400, "invalid_input"));
});
