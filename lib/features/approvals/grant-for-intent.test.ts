import { expect, it } from "vitest";
import { command } from "@/tests/support/actions";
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
  [
    "echo a > /srv/other/notes",
    ["echo b >> /srv/other/notes"],
    ["echo a > /srv/other/notes/below", "cat /srv/other/notes", "echo a > /srv/other/more"],
  ],
  ["ls /srv/other", [], ["cat /srv/other/notes", "grep -r a /srv/other"]],
  ["grep -r a /srv/other", ["cat /srv/other/notes"], ["touch /srv/other/notes", "cat /srv/more/notes"]],
  ["git push origin fix", [], ["git push origin other", "git push origin main"]],
  ["git push", ["git push origin fix"], ["git push origin main"]],
  ["gh issue comment 7 -b done", [], ["gh issue close 7", "gh pr create --fill"]],
  [
    "gh pr create --fill -R acme/shop",
    [],
    ["gh pr close 7 -R acme/shop", "gh pr create --fill -R acme/other"],
  ],
  ["systemctl restart nginx", [], ["systemctl restart redis"]],
  ["curl -d a https://hooks.example.com/a", [], ["curl -d a https://example.com/a"]],
])("for %s, grants that effect and no wider one", async (held, alike, wider) => {
  const { owner, agent, intent, path } = await withHeld(command(held));
  await owner.ok.post(`${path}/approve`, { forIntent: true });
  for (const text of [held, ...alike])
    expect((await agent.act(intent, command(text))).decision, text).toBe("allow");
  for (const text of wider) expect((await agent.act(intent, command(text))).decision, text).toBe("ask");
});

it.each([
  ["a high risk", command("git push --force origin main")],
  ["a pattern, which could match other files later", command("cat /srv/other/*.txt")],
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
