import { expect, it } from "vitest";
import { command, fileAction } from "@/tests/support/actions";
import { problem, startInstallation } from "@/tests/support/installation";

async function withHeld(action) {
  const remit = await startInstallation();
  const intent = await remit.agent.open("Fix the failing tests");
  const { approvalId, decision } = await remit.agent.act(intent, action);
  expect(decision).toBe("ask");
  return { ...remit, intent, path: `/approvals/${approvalId}` };
}

it("spares the same action from asking again, and nothing else", async () => {
  const push = command("git push origin fix");
  const { owner, agent, intent, path } = await withHeld(push);
  await owner.ok.post(`${path}/approve`, { forIntent: true });
  expect((await agent.act(intent, push)).decision).toBe("allow");
  expect((await agent.act(intent, command("git push --force origin fix"))).decision).toBe("ask");
  expect((await agent.act(await agent.open("Fix the lint"), push)).decision).toBe("ask");
});

it.each([
  ["a high risk", command("git push --force origin main")],
  ["a path outside the workspace", fileAction("write", "/srv/other/notes.txt", "")],
])("is refused for %s, and the approval still waits", async (_, action) => {
  const { admin, path } = await withHeld(action);
  expect(await admin.post(`${path}/approve`, { forIntent: true })).toMatchObject(
    problem(400, "invalid_input"),
  );
  expect(await admin.ok.get(path)).toMatchObject({ status: "pending" });
});

it("grants nothing when the action is denied on release", async () => {
  const { admin, intent, path } = await withHeld(command("git push origin fix"));
  await admin.ok.post(`/intents/${intent.id}/halt`);
  await admin.ok.post(`${path}/approve`, { forIntent: true });
  expect((await admin.ok.get(`/intents/${intent.id}`)).grants).toEqual([]);
});
