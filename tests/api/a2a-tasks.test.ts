import { randomUUID } from "node:crypto";
import { ListTasksRequest, SendMessageRequest, TaskState } from "@a2a-js/sdk";
import { ClientFactory, JsonRpcTransportFactory } from "@a2a-js/sdk/client";
import { LegacyJsonRpcTransport, parseLegacyAgentCard } from "@a2a-js/sdk/compat/v0_3/client";
import { TaskNotCancelableError, TaskNotFoundError } from "@a2a-js/sdk/errors";
import { expect, test } from "vitest";
import { LIMITS } from "@/lib/engine/limits";
import { fileAction } from "../support/actions";
import { startPlanning, writing } from "../support/plans";

const fetchAs =
  ({ secret }) =>
  (url, request) =>
    fetch(url, {
      ...request,
      headers: { ...request.headers, authorization: `Bearer ${secret}`, connection: "close" },
    });
const clientOf = (url, caller) =>
  new ClientFactory({
    transports: [new JsonRpcTransportFactory({ fetchImpl: fetchAs(caller) })],
  }).createFromUrl(url);
const saying = (text, data?, more = {}) =>
  SendMessageRequest.fromJSON({
    message: {
      messageId: randomUUID(),
      role: "ROLE_USER",
      parts: [{ text }, ...(data ? [{ data }] : [])],
      ...more,
    },
  });
const stateOf = ({ status }) => TaskState[status.state].replace("TASK_STATE_", "");
const artifact = (task, name) => task.artifacts.find((each) => each.name === name).parts[0].content.value;
const TIDY = "Tidy up the code";

test("a task with a plan is run and sealed once, outlives a restart, and is not found by another agent", async () => {
  const { url, agent, admin, addAgent, read, restart, workspace } = await startPlanning();
  const client = await clientOf(url, agent);
  const request = saying(TIDY, { workspace, plan: { steps: [writing("a")] } });
  const task = await client.sendMessage(request);
  expect([stateOf(task), read("a.txt")]).toEqual(["COMPLETED", "a"]);
  expect(artifact(task, "seal")).toEqual(await admin.ok.get(`/plans/${artifact(task, "plan").id}/seal`));

  await restart();
  expect(await client.sendMessage(request)).toEqual(task);
  expect(await client.getTask({ id: task.id })).toEqual(task);
  expect((await admin.ok.get("/plans")).items).toHaveLength(1);
  await expect(
    client.sendMessage(saying(TIDY, undefined, { messageId: request.message.messageId })),
  ).rejects.toThrow("messageId was used");
  await expect(client.cancelTask({ id: task.id })).rejects.toThrow(TaskNotCancelableError);

  const stranger = await clientOf(url, await addAgent({ name: "stranger" }));
  for (const call of ["getTask", "cancelTask"])
    await expect(stranger[call]({ id: task.id })).rejects.toThrow(TaskNotFoundError);
  await expect(stranger.sendMessage(saying("More", undefined, { taskId: task.id }))).rejects.toThrow(
    TaskNotFoundError,
  );
  expect((await stranger.listTasks(ListTasksRequest.fromJSON({}))).tasks).toEqual([]);
});

test("tasks wait for people, fail, are followed up, cancelled and listed", async () => {
  const { url, agent, admin, addAgent } = await startPlanning();
  const client = await clientOf(url, agent);
  const state = async ({ id }) => stateOf(await client.getTask({ id }));
  const risky = await client.sendMessage(saying("Fix the login bug and push the branch"));
  expect(stateOf(risky)).toBe("AUTH_REQUIRED");
  await admin.ok.post(`/intents/${risky.id}/reject`);
  expect(await state(risky)).toBe("REJECTED");

  const broken = { steps: [writing("a", { check: fileAction("read", "missing.txt") })] };
  expect(stateOf(await client.sendMessage(saying(TIDY, { plan: broken })))).toBe("FAILED");

  const plain = await client.sendMessage(saying(TIDY, undefined, { contextId: "chat-1" }));
  await client.sendMessage(saying("Don't touch migrations/", undefined, { taskId: plain.id }));
  expect([stateOf(plain), await admin.ok.get(`/intents/${plain.id}`)]).toMatchObject([
    "SUBMITTED",
    { sessionId: "chat-1", revision: 2 },
  ]);
  await admin.ok.post(`/intents/${plain.id}/halt`);
  expect(await state(plain)).toBe("INPUT_REQUIRED");
  expect(stateOf(await client.cancelTask({ id: plain.id }))).toBe("CANCELED");

  const list = (filter) => client.listTasks(ListTasksRequest.fromJSON(filter));
  const first = await list({ pageSize: 2 });
  expect([first.tasks.map(stateOf), first.totalSize]).toEqual([["CANCELED", "FAILED"], 3]);
  for (const filter of [
    { pageToken: first.nextPageToken },
    { status: "TASK_STATE_REJECTED" },
    { contextId: risky.contextId },
  ])
    expect((await list(filter)).tasks).toMatchObject([{ id: risky.id }]);

  const roles = {};
  for (const name of ["architect", "engineer", "verifier"]) roles[name] = (await addAgent({ name })).id;
  await expect(client.sendMessage(saying(TIDY, { roles }))).rejects.toThrow("lacks role:name");
  const request = {
    ...saying(TIDY, { agentId: agent.id, roles }),
    configuration: { returnImmediately: true },
  };
  const cast = await (await clientOf(url, admin)).sendMessage(request);
  expect([stateOf(cast), artifact(cast, "plan").status]).toEqual(["WORKING", "designing"]);
});

test("the card is public, 0.3 is spoken, and bad calls are refused with their cause", async () => {
  const { url, agent, eventCount } = await startPlanning();
  const { supportedInterfaces, ...card } = await (await fetch(`${url}/.well-known/agent-card.json`)).json();
  const legacy = parseLegacyAgentCard(card);
  expect([supportedInterfaces[0].url, legacy.securitySchemes.bearer.scheme.value.scheme]).toEqual([
    `${url}/a2a`,
    "bearer",
  ]);
  const old = new LegacyJsonRpcTransport({ endpoint: card.url, fetchImpl: fetchAs(agent) });
  expect(stateOf(await old.sendMessage(saying(TIDY, { plan: { steps: [writing("a")] } })))).toBe("COMPLETED");

  const before = eventCount();
  const post = (body, headers = {}, caller = agent) =>
    fetchAs(caller)(card.url, { method: "POST", body, headers });
  expect((await post("{}", {}, { secret: "unknown" })).status).toBe(401);
  expect((await post(" ".repeat(LIMITS.requestBodyBytes + 1))).status).toBe(413);
  const rpc = (method, params = {}) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  for (const [code, body, headers] of [
    [-32700, "{"],
    [-32601, rpc("Launch")],
    [-32602, rpc("SendMessage")],
    [-32602, rpc("GetTask")],
    [-32004, rpc("SubscribeToTask", { id: "1" })],
    [-32004, rpc("tasks/resubscribe", { id: "1" })],
    [-32009, rpc("GetTask", { id: "1" }), { "a2a-version": "7.0" }],
  ])
    expect((await (await post(body, headers)).json()).error.code, body).toBe(code);
  const client = await clientOf(url, agent);
  const cycle = { steps: [writing("a", { needs: ["b"] }), writing("b", { needs: ["a"] })] };
  const rivals = { steps: [writing("b"), writing("c", { owns: ["b.txt"] })] };
  const alone = (step) => saying(TIDY, { plan: { steps: [{ id: "a", ...step }] } });
  for (const [request, cause] of [
    [saying(" "), "must have text"],
    [saying(TIDY, { workspace: "/elsewhere" }), "outside coder's roots"],
    [saying(TIDY, { worksapce: "/" }), "worksapce"],
    [saying(TIDY, { plan: { steps: [] } }), "plan.steps must have a step"],
    [saying(TIDY, { plan: cycle }), "cycle"],
    [saying(TIDY, { plan: rivals }), "both own b.txt"],
    [alone({ actions: "touch a.txt" }), "Step “a” may change something, but has no check"],
    [alone({ check: "true", host: true }), "declares host"],
    [alone({ task: "Write it", owns: "a.txt", check: "true" }), "names no engineer"],
    [alone({ check: { type: "file_write", parameters: { path: "a.txt" } } }), "cannot perform"],
    [saying(TIDY, undefined, { parts: [{ raw: "AAAA" }] }), "no files"],
  ])
    await expect(client.sendMessage(request)).rejects.toThrow(cause);
  expect(eventCount()).toBe(before);

  const { id: taskId } = await client.sendMessage(saying(TIDY));
  const opened = eventCount();
  await expect(client.sendMessage(saying("And more", { plan: rivals }, { taskId }))).rejects.toThrow(
    "both own",
  );
  expect(eventCount()).toBe(opened);
});
