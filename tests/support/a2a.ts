// Scripted A2A agents: real servers, built with the official SDK.
import { randomUUID } from "node:crypto";
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { LegacyJsonRpcTransportHandler } from "@a2a-js/sdk/compat/v0_3/server";
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ServerCallContext,
} from "@a2a-js/sdk/server";
import { expect } from "vitest";
import { eventually } from "./eventually";
import { startService } from "./loopback-service";

export const AGENT_TOKEN = "agent-token-4Fq9";

/**
 * `work` gets the message's data, and gives `{data}`, `{text}` or `{state, text}`; with `direct`, as a message in place
 * of a task. Set `intercept` to answer a call in the agent's place.
 */
export async function startA2aAgent(
  work,
  { legacy = false, direct = false, modes = ["application/json"] } = {},
) {
  const agent = { heard: [], cancelled: [], intercept: undefined };
  const contexts = new Map();
  const said = (parts) => ({ messageId: randomUUID(), role: "ROLE_AGENT", parts });
  const update = (taskId, state, text?) =>
    AgentEvent.statusUpdate(
      TaskStatusUpdateEvent.fromJSON({
        taskId,
        contextId: contexts.get(taskId),
        status: { state: `TASK_STATE_${state}`, message: text && said([{ text }]) },
      }),
    );
  const executor = {
    async execute({ taskId, contextId, userMessage, task }, bus) {
      const [text, data] = userMessage.parts.map(({ content }) => content.value);
      agent.heard.push({ text, data, taskId });
      contexts.set(taskId, contextId);
      if (direct) return bus.publish(AgentEvent.message(Message.fromJSON(said([await work(data)]))));
      bus.publish(
        AgentEvent.task(
          task ?? Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_WORKING" } }),
        ),
      );
      const { state, ...part } = await work(data);
      const artifact = { artifactId: "answer", parts: [part] };
      if (!state)
        bus.publish(
          AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact })),
        );
      bus.publish(update(taskId, state ?? "COMPLETED", state && part.text));
    },
    async cancelTask(taskId, bus) {
      agent.cancelled.push(taskId);
      bus.publish(update(taskId, "CANCELED"));
    },
  };

  const requestedVersion = legacy ? "0.3" : "1.0";
  const { url, seen } = await startService(async (response, { method, headers, body }) => {
    const send = (value, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    if (method === "GET") return send(card);
    if (headers.authorization !== `Bearer ${AGENT_TOKEN}`) return send({}, 401);
    const handle = () => rpc.handle(body, new ServerCallContext({ requestedVersion }));
    if (!(await agent.intercept?.(JSON.parse(body).method, response, handle))) send(await handle());
  });
  const about = {
    name: "Scripted",
    description: "Follows a script.",
    version: "1",
    capabilities: {},
    skills: [],
  };
  const card = {
    ...about,
    defaultInputModes: modes,
    defaultOutputModes: modes,
    ...(legacy
      ? { url, protocolVersion: "0.3.0" }
      : { supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }] }),
  };
  const Transport = legacy ? LegacyJsonRpcTransportHandler : JsonRpcTransportHandler;
  const fresh = () =>
    new Transport(new DefaultRequestHandler(AgentCard.fromJSON(card), new InMemoryTaskStore(), executor));
  let rpc = fresh();
  return Object.assign(agent, {
    url,
    seen,
    card,
    settings: { kind: "a2a", url, token: AGENT_TOKEN },
    forget: () => (rpc = fresh()),
  });
}

/** An intent with roles, whose architect is at this endpoint. */
export async function withArchitectAt(remit, settings, before = async () => {}) {
  const cast = await remit.withRoles();
  const { id, planId } = await cast.architect.next();
  const register = (given) => remit.admin.ok.post(`/agents/${cast.architect.id}/endpoint`, given);
  await before(cast);
  await register(settings);
  const handoff = () => remit.admin.ok.get(`/handoffs/${id}`);
  const closed = () =>
    eventually(async () => {
      const now = await handoff();
      expect(now.state).not.toBe("open");
      return now;
    });
  return { ...cast, planId, register, handoff, closed };
}

export const DESIGN = {
  plan: { steps: [{ id: "a", owns: ["a.txt"], task: "Write a.txt", check: "test -s a.txt" }] },
};
