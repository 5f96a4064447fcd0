import { expect, test } from "vitest";
import { ActionDeniedError, createRemit } from "@/lib/interfaces/sdk";
import { command, fileAction } from "../support/actions";
import { startPlanning, writing } from "../support/plans";

test("a plan is submitted and waited for", async () => {
  const { url, agent, workspace, read } = await startPlanning();
  const remit = createRemit({ url, key: agent.secret });
  const intent = await remit.openIntent({ rawInput: "Tidy up the code", workspace });
  const plan = await intent.submitPlan({ steps: [writing("a")] });
  expect([(await remit.waitForPlan(plan)).status, read("a.txt")]).toEqual(["sealed", "a"]);

  const asking = await intent.submitPlan({ steps: [{ id: "push", actions: ["git push"], check: "true" }] });
  expect(await remit.waitForPlan(asking.id, { holdSeconds: 0 })).toMatchObject({
    status: "approval_pending",
  });
  await expect(intent.submitPlan({ steps: [writing("b", { needs: ["gone"] })] })).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining("“gone”"),
  });
  expect(await remit.nextHandoff({ holdSeconds: 0 })).toBeUndefined();
});

test("agents take their handoffs, act in their roles, and answer or decline", async () => {
  const { url, withRoles, put, read, details } = await startPlanning();
  const cast = await withRoles();
  const [architect, engineer, verifier] = ["architect", "engineer", "verifier"].map((role) =>
    createRemit({ url, key: cast[role].secret }),
  );
  const writerFor = ({ intent }) =>
    intent.guard(put, { action: (path, text) => fileAction("write", path, text) });

  const design = await architect.nextHandoff();
  await expect(design.answer({ plan: { steps: [] } })).rejects.toMatchObject({ code: "invalid_input" });
  const task = (id) => ({ id, owns: [id], task: "Write it", check: fileAction("read", id) });
  await design.answer({ plan: { steps: [task("a"), task("b")] } });

  for (const [own, other] of ["ab", "ba"]) {
    const handoff = await engineer.nextHandoff();
    expect(handoff.brief.step.id).toBe(own);
    await expect(writerFor(handoff)(other, "wrong")).rejects.toBeInstanceOf(ActionDeniedError);
    await writerFor(handoff)(own, own);
    await handoff.answer({ summary: "Written." });
    await expect(writerFor(handoff)(own, "late")).rejects.toMatchObject({ code: "wrong_state" });
  }
  const verify = await verifier.nextHandoff();
  expect([read("a"), read("b"), verify.brief.diffs.map(({ path }) => path)]).toEqual(["a", "b", ["a", "b"]]);
  const steps = await details({ id: verify.planId });
  expect(steps.map(({ performed }) => performed.map(({ decision }) => decision))).toEqual(
    Array(2).fill(["deny", "allow", "allow"]),
  );
  // Nothing confines the SDK's process.
  expect((await verify.intent.propose(command("npm test"))).reasons[0].rule).toBe("role.read_only");
  await verify.decline("The tests cannot be run");
  expect(await verifier.waitForPlan(verify.planId)).toMatchObject({ status: "held" });
});
