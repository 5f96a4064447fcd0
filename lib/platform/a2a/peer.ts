// Another A2A agent, reached through the official SDK. Import this on demand, as few servers need it.
import {
  AGENT_CARD_PATH,
  AgentCard,
  GetTaskRequest,
  ListTasksRequest,
  Role,
  SendMessageRequest,
  TaskState,
  type Message,
  type Part,
  type Task,
} from "@a2a-js/sdk";
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
  type Client,
} from "@a2a-js/sdk/client";
import { A2AError, TaskNotFoundError } from "@a2a-js/sdk/errors";
import { z } from "zod";
import { boundedFetch, PeerFailure, type Bounds } from "../sending/bounded-fetch";
import { peerInterfaceSchema, type PeerAddress } from "./peer-address";

const legacyCompat = { enabled: true };
const QUOTED_CHARS = 300;

/** The agent understood the request, and would not take it. */
export class PeerRefusal extends PeerFailure {}

/** Where a task stands. A message in place of a task counts as one that is completed. */
export interface Report {
  taskId: string | undefined;
  contextId: string;
  state: "working" | "asking" | "completed" | "refused";
  /** Differs between two statuses of a task. */
  stamp: string;
  words: string;
  answer: unknown;
  heardIds: string[];
}

export interface Letter {
  messageId: string;
  contextId: string | undefined;
  taskId: string | undefined;
  referenceTaskIds: string[];
  text: string;
  data: object;
}

function fetcherFor(url: string, token: string | undefined, bounds: Bounds): typeof fetch {
  return async (input, request) => {
    const target = new URL(input instanceof Request ? input.url : input);
    if (target.origin !== new URL(url).origin) throw new PeerFailure("pointed to another origin", true);
    const headers = new Headers(request?.headers);
    if (token !== undefined) headers.set("authorization", `Bearer ${token}`);
    const { status, text } = await boundedFetch(target, { ...request, headers }, bounds);
    if (status === 401 || status === 403)
      throw new PeerFailure(token === undefined ? "asked for a token" : "refused the token");
    // The protocol's own errors come with these.
    const mayBeProtocol = [400, 404, 409].includes(status) && text.trimStart().startsWith("{");
    if (status >= 300 && !mayBeProtocol) throw new PeerFailure(`answered with status ${status}`);
    return new Response(text || null, { status, headers: { "content-type": "application/json" } });
  };
}

const cardSchema = z.object({
  name: z.string().trim().min(1),
  supportedInterfaces: z.array(z.unknown()),
  defaultInputModes: z.array(z.string()).catch([]),
});

/** `url` is the card's own if it ends in `.json`. Only an interface on the same origin is taken. */
export async function discoverPeer(
  url: string,
  token: string | undefined,
  bounds: Bounds,
): Promise<PeerAddress> {
  const cardUrl = new URL(url);
  if (!cardUrl.pathname.endsWith(".json"))
    cardUrl.pathname = `${cardUrl.pathname.replace(/\/+$/, "")}/${AGENT_CARD_PATH}`;
  const resolver = new DefaultAgentCardResolver({ fetchImpl: fetcherFor(url, token, bounds), legacyCompat });
  const card = await resolver
    .resolve(cardUrl.href, "")
    .then((given) => cardSchema.parse(given))
    .catch((error: unknown) => {
      throw error instanceof PeerFailure ? error : new PeerFailure("gave no agent card");
    });
  const spoken = card.supportedInterfaces
    .flatMap((each) => peerInterfaceSchema.safeParse(each).data ?? [])
    .sort((one, other) => other.protocolVersion.localeCompare(one.protocolVersion));
  if (!spoken[0]) throw new PeerFailure("offers neither JSON-RPC nor HTTP+JSON in A2A 1.0 or 0.3");
  const at = spoken.find((each) => new URL(each.url).origin === cardUrl.origin);
  if (!at)
    throw new PeerFailure(
      `says in its card that it is at ${new URL(spoken[0].url).origin}, which is another origin; register that one`,
    );
  const takesData = card.defaultInputModes.some((mode) => /json|\*\/\*|^data$/.test(mode));
  return { name: card.name.slice(0, 100), at, token, takesData };
}

/** Any other counts as working. A task that waits for authorisation gets it elsewhere, and then goes on. */
const STATES: Partial<Record<TaskState, Report["state"]>> = {
  [TaskState.TASK_STATE_COMPLETED]: "completed",
  [TaskState.TASK_STATE_INPUT_REQUIRED]: "asking",
  [TaskState.TASK_STATE_FAILED]: "refused",
  [TaskState.TASK_STATE_REJECTED]: "refused",
  [TaskState.TASK_STATE_CANCELED]: "refused",
};

/** Streamed text arrives in pieces, which may split a word. */
const textIn = (parts: Part[] = []): string =>
  parts.map(({ content }) => (content?.$case === "text" ? content.value : "")).join("");

/** The last data, or else text in which there may be some. */
function answerIn(parts: Part[] = []): unknown {
  const text = textIn(parts);
  return (
    parts.findLast(({ content }) => content?.$case === "data")?.content?.value ??
    (text.includes("{") ? text : undefined)
  );
}

export class Peer {
  private client: Promise<Client> | undefined;

  constructor(
    private readonly address: PeerAddress,
    private readonly bounds: Bounds,
  ) {}

  send({ text, data, ...ids }: Letter): Promise<Report> {
    const parts = this.address.takesData
      ? [{ text }, { data, mediaType: "application/json" }]
      : [{ text: `${text}\n\n${JSON.stringify(data)}` }];
    const request = SendMessageRequest.fromJSON({
      message: { ...ids, role: Role.ROLE_USER, parts },
      configuration: { returnImmediately: true },
    });
    return this.call(async (client) => this.reportOf(await client.sendMessage(request)));
  }

  /** Undefined if the agent does not know the task. */
  look(id: string): Promise<Report | undefined> {
    return this.call((client) =>
      client.getTask(GetTaskRequest.fromJSON({ id, historyLength: 10 })).then(
        (task) => this.reportOf(task),
        (error: unknown) => {
          if (error instanceof TaskNotFoundError) return undefined;
          throw error;
        },
      ),
    );
  }

  /** None, if the agent cannot list its tasks. */
  async taskIdsIn(contextId: string): Promise<string[]> {
    try {
      const { tasks } = await this.call((client) =>
        client.listTasks(ListTasksRequest.fromJSON({ contextId })),
      );
      return tasks.filter((task) => task.contextId === contextId).map(({ id }) => id);
    } catch (error) {
      if (error instanceof PeerRefusal) return [];
      throw error;
    }
  }

  async cancel(id: string): Promise<void> {
    await this.call((client) => client.cancelTask({ id, tenant: "", metadata: undefined }));
  }

  private quote(words: string): string {
    const { token } = this.address;
    return (token ? words.replaceAll(token, "[redacted]") : words).trim().slice(0, QUOTED_CHARS);
  }

  private reportOf(result: Message | Task): Report {
    const { contextId } = result;
    if ("messageId" in result) {
      const said = { words: this.quote(textIn(result.parts)), answer: answerIn(result.parts) };
      return { taskId: undefined, contextId, state: "completed", stamp: "", heardIds: [], ...said };
    }
    const { id, status, artifacts = [], history = [] } = result;
    if (!id || !status) throw new PeerFailure("gave a task with no id or status");
    const last = status.message ?? history.findLast(({ role }) => role === Role.ROLE_AGENT);
    return {
      taskId: id,
      contextId,
      state: STATES[status.state] ?? "working",
      stamp: `${status.timestamp} ${status.message?.messageId}`,
      words: this.quote(textIn(last?.parts)),
      answer: [last, ...artifacts].map((each) => answerIn(each?.parts)).findLast(Boolean),
      heardIds: history.map(({ messageId }) => messageId),
    };
  }

  private connect(): Promise<Client> {
    const { name, at, token } = this.address;
    const options = { fetchImpl: fetcherFor(at.url, token, this.bounds), legacyCompat };
    const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)];
    const card = AgentCard.fromJSON({ name, supportedInterfaces: [at] });
    return new ClientFactory({ transports }).createFromAgentCard(card);
  }

  private async call<Result>(work: (client: Client) => Promise<Result>): Promise<Result> {
    try {
      return await work(await (this.client ??= this.connect()));
    } catch (error) {
      if (error instanceof PeerFailure) throw error;
      throw error instanceof A2AError
        ? new PeerRefusal(`refused the request (${this.quote(error.message)})`)
        : new PeerFailure("gave an answer that is not A2A");
    }
  }
}
