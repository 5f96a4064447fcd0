import {
  AgentCard,
  TaskState,
  type CancelTaskRequest,
  type GetTaskRequest,
  type ListTasksRequest,
  type ListTasksResponse,
  type SendMessageRequest,
  type Task,
} from "@a2a-js/sdk";
import {
  A2AError,
  JsonRpcTransportError,
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { A2ARequestHandler } from "@a2a-js/sdk/server";
import { z } from "zod";
import { isOpen } from "../../engine/plans/plan";
import { ENDPOINT_LIMITS } from "../../features/endpoints/limits";
import { TASK_CHANNELS } from "../../features/endpoints/task-channels";
import { listTaskWork, type TaskWork } from "../../features/endpoints/tasks";
import { longPoll } from "../../features/use-case/long-poll";
import { invalidField, parseInput } from "../../features/use-case/parse-input";
import { USE_CASES } from "../../features/use-cases";
import { asRefusal, toProblem } from "../http/problem";
import { acceptMessage } from "./accept-message";
import { agentCard } from "./agent-card";
import { changedAt, readWork, standingOf, toTask, type TaskCaller } from "./task-view";

/** JSON-RPC leaves this code to the server, and A2A does not use it. */
const REFUSED = -32000;

const listingSchema = z.object({
  pageSize: z.int().min(1).max(100).default(50),
  pageToken: z.literal("").or(z.uuid()),
  status: z.int().min(0, "is not a state of a task"),
  statusTimestampAfter: z.iso.datetime({ offset: true }).optional(),
});

/** Remit itself is moving it on. An agent that works with no plan is not waited for. */
const isRunning = (work: TaskWork): boolean =>
  standingOf(work)[0] === TaskState.TASK_STATE_WORKING &&
  work.plan !== undefined &&
  (isOpen(work.plan.status) ||
    work.intent.status === "verifying" ||
    work.intent.channelId === TASK_CHANNELS.plan);

function noStreams(): never {
  throw new UnsupportedOperationError("Remit does not stream. Ask for the task again.");
}

function noPush(): never {
  throw new PushNotificationNotSupportedError("Remit sends no push notifications. Ask for the task again.");
}

/** A2A's operations for one caller, on the use cases of the API. A task is an intent, so it needs no store. */
export class TaskHandler implements A2ARequestHandler {
  sendMessageStream = noStreams;
  resubscribe = noStreams;
  createTaskPushNotificationConfig = noPush;
  getTaskPushNotificationConfig = noPush;
  listTaskPushNotificationConfigs = noPush;
  deleteTaskPushNotificationConfig = noPush;

  constructor(private readonly caller: TaskCaller) {}

  getAgentCard(): Promise<AgentCard> {
    return Promise.resolve(AgentCard.fromJSON(agentCard(this.caller.services.publicUrl, "1.0")));
  }

  getAuthenticatedExtendedAgentCard(): never {
    throw new UnsupportedOperationError("Remit has only its public card.");
  }

  sendMessage({ message, configuration }: SendMessageRequest): Promise<Task> {
    const { caller } = this;
    return this.answer(async () => {
      if (!message) throw invalidField("message", "is required");
      if (configuration?.taskPushNotificationConfig) noPush();
      const intentId = await acceptMessage(caller, message);
      const work = await longPoll(
        { ...caller, agents: {}, input: undefined },
        {
          intentId,
          seconds: configuration?.returnImmediately ? 0 : ENDPOINT_LIMITS.taskWaitSeconds,
          matters: ({ type }) => /^(?:intent|plan|approval)\./.test(type),
          look: () => readWork(caller, intentId),
          isSettled: (found) => !isRunning(found),
        },
      );
      return toTask(caller, work, { ...configuration, includeArtifacts: true });
    }, Boolean(message?.taskId));
  }

  getTask({ id, historyLength }: GetTaskRequest): Promise<Task> {
    return this.answer(() => this.read(id, historyLength), true);
  }

  cancelTask({ id }: CancelTaskRequest): Promise<Task> {
    const { services, actor } = this.caller;
    return this.answer(async () => {
      const [state] = standingOf(await readWork(this.caller, id));
      if (state === TaskState.TASK_STATE_FAILED) throw new TaskNotCancelableError("This task has failed.");
      if (state !== TaskState.TASK_STATE_CANCELED) await USE_CASES.cancelIntent.run(services, actor, { id });
      return this.read(id);
    }, true);
  }

  listTasks(request: ListTasksRequest): Promise<ListTasksResponse> {
    const { services, actor } = this.caller;
    return this.answer(async () => {
      const { pageSize, pageToken, status, statusTimestampAfter: since } = parseInput(listingSchema, request);
      const all = await listTaskWork.run(services, actor, { contextId: request.contextId || undefined });
      const matching = all
        .filter((work) => !status || Number(standingOf(work)[0]) === status)
        .filter((work) => !since || Date.parse(changedAt(work)) >= Date.parse(since));
      const rest = matching.filter(({ intent }) => !pageToken || intent.id < pageToken);
      const tasks: Task[] = [];
      for (const work of rest.slice(0, pageSize)) tasks.push(await toTask(this.caller, work, request));
      const nextPageToken = rest.length > pageSize ? (tasks.at(-1)?.id ?? "") : "";
      return { tasks, nextPageToken, pageSize, totalSize: matching.length };
    }, false);
  }

  private async read(id: string, historyLength?: number): Promise<Task> {
    return toTask(this.caller, await readWork(this.caller, id), { historyLength, includeArtifacts: true });
  }

  /** Gives a refusal as the protocol's error for it, and a fault of Remit's own without its cause. */
  private async answer<Result>(work: () => Promise<Result>, namesTask: boolean): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof A2AError) throw error;
      const { status, code, detail: message } = toProblem(asRefusal(error, this.caller.services.logger));
      const about = { message, metadata: { code } };
      if (code === "not_found" && namesTask) throw new TaskNotFoundError("There is no such task.");
      if (code === "invalid_transition") throw new TaskNotCancelableError(about);
      if (code === "idempotency_conflict")
        throw new RequestMalformedError({
          ...about,
          message: "This messageId was used for another message.",
        });
      if ([400, 404, 413].includes(status)) throw new RequestMalformedError(about);
      if (status >= 500) throw new A2AError(about);
      throw new JsonRpcTransportError({ jsonrpc: "2.0", id: null, error: { code: REFUSED, message } });
    }
  }
}
