import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { command } from "../support/actions";
import { problem, startInstallation } from "../support/installation";

const key = (value) => ({ "idempotency-key": value });

test("a request repeated at once, or after a restart, has one effect", async () => {
  const { agent, workspace, restart } = await startInstallation();
  const create = () => agent.post("/intents", { rawInput: "Fix the build", workspace }, key("one"));
  const answers = await Promise.all([create(), create(), create()]);
  await restart();
  answers.push(await create());
  const { items } = await agent.ok.get("/intents");
  expect(items).toHaveLength(1);
  for (const answer of answers) expect(answer).toMatchObject({ status: 201, body: items[0] });
});

test("a repeated action is held once, approved once and run once", async () => {
  const { agent, admin, workspace } = await startInstallation({ env: { REMIT_SANDBOX: "off" } });
  const { id } = await agent.open("Fix the build");
  const action = command("echo ran >> count.txt", { execute: true });
  const propose = async () => (await agent.post(`/intents/${id}/actions`, action, key("act"))).body;
  const held = await propose();
  expect(await propose()).toMatchObject({ id: held.id, decision: "ask", approvalId: held.approvalId });

  const approve = () => admin.post(`/approvals/${held.approvalId}/approve`, {}, key("approve"));
  expect([(await approve()).status, (await approve()).status]).toEqual([200, 200]);
  expect(await propose()).toMatchObject({ id: held.id, decision: "allow", result: { ok: true } });
  expect(readFileSync(`${workspace}/count.txt`, "utf8")).toBe("ran\n");
});

test("a key belongs to one caller and one request, and a refused request does not use it up", async () => {
  const { agent, addAgent, workspace } = await startInstallation();
  const create = (caller, rawInput) => caller.post("/intents", { rawInput, workspace }, key("one"));
  expect((await create(agent, "")).status).toBe(400);
  const first = await create(agent, "Fix the build");
  expect(await create(agent, "Fix the docs")).toMatchObject(problem(409, "idempotency_conflict"));
  const others = await create(await addAgent(), "Fix the build");
  expect(others.status).toBe(201);
  expect(others.body.id).not.toBe(first.body.id);
});

test("a repeat does not show a token again", async () => {
  const { admin } = await startInstallation();
  const create = () => admin.post("/users", { name: "N", email: "n@example.com", role: "auditor" }, key("n"));
  const [first, second] = [await create(), await create()];
  expect(first.body.token).toMatch(/^rmt_t_/);
  expect(second).toMatchObject({ status: 201, body: { id: first.body.id } });
  expect(JSON.stringify(second.body)).not.toContain("rmt_");
});

test("a key is forgotten after seven days", async () => {
  const { admin, passSeconds, restart } = await startInstallation();
  const create = async () => (await admin.post("/me/tokens", {}, key("one"))).body.id;
  const first = await create();
  await restart(() => passSeconds(6 * 86_400));
  expect(await create()).toBe(first);
  await restart(() => passSeconds(2 * 86_400));
  expect(await create()).not.toBe(first);
});
