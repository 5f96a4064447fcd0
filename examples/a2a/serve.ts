// An A2A agent on plain node:http, built with the official SDK. `work` turns a handoff from Remit into its answer.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import {
  AGENT_CARD_PATH,
  AgentCard,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from "@a2a-js/sdk";
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ServerCallContext,
  type AgentExecutor,
  type ExecutionEventBus,
} from "@a2a-js/sdk/server";

export interface Assignment {
  handoff: { id: string; kind: string; intentId: string };
  brief: { request: string; diffs?: { path: string }[] };
}

export interface AgentOptions {
  name: string;
  description: string;
  port: number;
  /** What Remit must send as its bearer token. */
  token: string;
  work: (assignment: Assignment) => Promise<object>;
}

function executorOf(work: AgentOptions["work"]): AgentExecutor {
  const contexts = new Map<string, string>();
  function end(bus: ExecutionEventBus, taskId: string, state: string, words: string): void {
    const contextId = contexts.get(taskId);
    if (!contexts.delete(taskId)) return;
    const message = { messageId: randomUUID(), role: "ROLE_AGENT", parts: [{ text: words }] };
    bus.publish(
      AgentEvent.statusUpdate(
        TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: { state, message } }),
      ),
    );
    bus.finished();
  }
  return {
    async execute({ taskId, contextId, userMessage }, bus) {
      contexts.set(taskId, contextId);
      bus.publish(
        AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_WORKING" } })),
      );
      try {
        const part = userMessage.parts.find(({ content }) => content?.$case === "data");
        const data = await work(part?.content?.value as Assignment);
        const artifact = { artifactId: "answer", parts: [{ data }] };
        bus.publish(
          AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact })),
        );
        end(bus, taskId, "TASK_STATE_COMPLETED", "Done.");
      } catch (error) {
        end(bus, taskId, "TASK_STATE_FAILED", String(error));
      }
    },
    cancelTask: (taskId, bus) => Promise.resolve(end(bus, taskId, "TASK_STATE_CANCELED", "Cancelled.")),
  };
}

/** Listens on loopback, and gives its address. */
export async function serveAgent({ name, description, port, token, work }: AgentOptions): Promise<string> {
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const card = AgentCard.fromJSON({
    name,
    description,
    version: "1.0.0",
    supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    capabilities: {},
    securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: "bearer" } } },
    securityRequirements: [{ schemes: { bearer: {} } }],
    defaultInputModes: ["text/plain", "application/json"],
    defaultOutputModes: ["application/json"],
    skills: [{ id: "handoff", name, description, tags: ["remit"] }],
  });
  const rpc = new JsonRpcTransportHandler(
    new DefaultRequestHandler(card, new InMemoryTaskStore(), executorOf(work)),
  );

  async function answer(request: IncomingMessage): Promise<[number, unknown]> {
    if (request.url === `/${AGENT_CARD_PATH}`) return [200, AgentCard.toJSON(card)];
    if (request.headers.authorization !== `Bearer ${token}`) return [401, {}];
    return [200, await rpc.handle(await text(request), new ServerCallContext({ requestedVersion: "1.0" }))];
  }
  server.on("request", (request, response) => {
    answer(request).then(
      ([status, body]) =>
        response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body)),
      () => response.destroy(),
    );
  });
  return url;
}
