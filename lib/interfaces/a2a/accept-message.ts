import type { Message } from "@a2a-js/sdk";
import { ContentTypeNotSupportedError, UnsupportedOperationError } from "@a2a-js/sdk/errors";
import { v5 as nameToUuid } from "uuid";
import { z } from "zod";
import { hasEnded } from "../../engine/intent/lifecycle";
import { planSchema } from "../../engine/plans/plan";
import { identifierSchema } from "../../engine/text";
import { checkTaskPlan } from "../../features/endpoints/check-task-plan";
import { TASK_CHANNELS } from "../../features/endpoints/task-channels";
import { invalidField, parseInput } from "../../features/use-case/parse-input";
import type { CallOptions } from "../../features/use-case/use-case";
import { USE_CASES } from "../../features/use-cases";
import { codeOf, RemitError } from "../../platform/errors";
import { canonicalJson } from "../../platform/hashing";
import type { TaskCaller } from "./task-view";

/** The use cases check the members. */
const dataSchema = z.strictObject({
  workspace: z.unknown().optional(),
  agentId: z.unknown().optional(),
  roles: z.unknown().optional(),
  structured: z.unknown().optional(),
  plan: planSchema.optional(),
});

interface Contents {
  text: string;
  opening: Omit<z.output<typeof dataSchema>, "plan">;
  /** As it was given. */
  plan: object | undefined;
  /** For each use case that the message leads to. */
  once: (useCase: string) => CallOptions;
}

function contentsOf({ messageId, taskId, parts }: Message): Contents {
  parseInput(z.object({ messageId: identifierSchema }), { messageId });
  const texts: string[] = [];
  let data: Record<string, unknown> = {};
  for (const { content } of parts) {
    if (content?.$case === "text") texts.push(content.value);
    else if (content?.$case === "data") data = { ...data, ...parseInput(z.looseObject({}), content.value) };
    else throw new ContentTypeNotSupportedError("Remit takes text and data parts, and no files.");
  }
  const given = Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null));
  const { plan, ...opening } = parseInput(dataSchema, given);
  const operation = canonicalJson({ taskId, texts, given });
  return {
    text: texts.join("\n\n"),
    opening,
    plan: plan && (given.plan as object),
    once: (useCase) => ({ idempotency: { key: `a2a ${useCase} ${messageId}`, operation } }),
  };
}

/** An agent with one root need not name it. */
async function soleRoot({ services, actor }: TaskCaller, agentId: unknown): Promise<string | undefined> {
  const id = agentId ?? (actor.role === "agent" ? actor.id : undefined);
  if (typeof id !== "string") return undefined;
  const { workspaces } = await USE_CASES.getAgent.run(services, actor, { id });
  return workspaces.length === 1 ? workspaces[0] : undefined;
}

async function openTask(caller: TaskCaller, message: Message): Promise<string> {
  const { services, actor } = caller;
  const { text, opening, plan, once } = contentsOf(message);
  if (!text.trim()) throw invalidField("message.parts", "must have text, which is the request");
  const request = {
    ...opening,
    rawInput: text,
    workspace: opening.workspace ?? (await soleRoot(caller, opening.agentId)),
    sessionId: message.contextId || nameToUuid(`${actor.id} ${message.messageId}`, nameToUuid.URL),
    channelId: plan ? TASK_CHANNELS.plan : TASK_CHANNELS.request,
  };
  if (plan) await checkTaskPlan.run(services, actor, { ...request, plan });
  const { id } = await USE_CASES.createIntent.run(services, actor, request, once("intent"));
  if (!plan) return id;
  try {
    await USE_CASES.submitPlan.run(services, actor, { ...plan, id }, once("plan"));
  } catch (error) {
    // The intent was rejected outright, or this is a repeat and the work has moved on.
    if (codeOf(error) === "wrong_state") return id;
    if (error instanceof RemitError && error.status < 500)
      await USE_CASES.failIntent.run(services, actor, { id, reason: "Its plan was refused." });
    throw error;
  }
  return id;
}

async function followUp({ services, actor }: TaskCaller, message: Message): Promise<string> {
  const { text, opening, plan, once } = contentsOf(message);
  const {
    id,
    status,
    sessionId = id,
  } = await USE_CASES.getIntent.run(services, actor, { id: message.taskId });
  if (hasEnded(status))
    throw new UnsupportedOperationError("This task has ended, and takes no more messages.");
  if (message.contextId && message.contextId !== sessionId)
    throw invalidField("message.contextId", "must be that of the task");
  const { structured, ...fixed } = opening;
  const [named] = Object.keys(fixed);
  if (named) throw invalidField(named, "can only be given when a task is opened");
  // So that a malformed plan leaves no revision behind.
  if (text.trim() && plan) await USE_CASES.previewPlan.run(services, actor, { ...plan, id });
  if (text.trim() || !plan)
    await USE_CASES.reviseIntent.run(services, actor, { id, rawInput: text, structured }, once("intent"));
  if (plan) await USE_CASES.submitPlan.run(services, actor, { ...plan, id }, once("plan"));
  return id;
}

/** Opens an intent, or follows one up, and gives its id. A message that is sent again has no second effect. */
export function acceptMessage(caller: TaskCaller, message: Message): Promise<string> {
  return message.taskId ? followUp(caller, message) : openTask(caller, message);
}
