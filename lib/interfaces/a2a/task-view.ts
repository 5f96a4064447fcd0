import { Role, Task, TaskState } from "@a2a-js/sdk";
import type { EndReason } from "../../engine/intent/lifecycle";
import { TASK_CHANNELS } from "../../features/endpoints/task-channels";
import type { TaskWork } from "../../features/endpoints/tasks";
import type { Services } from "../../features/services";
import type { Actor } from "../../features/use-case/actor";
import { USE_CASES } from "../../features/use-cases";

export interface TaskCaller {
  services: Services;
  actor: Actor;
  /** Aborts when the caller has gone away. */
  signal: AbortSignal;
}

type Standing = [state: TaskState, sentence: string];

const ENDINGS: Record<EndReason, Standing> = {
  declined: [TaskState.TASK_STATE_REJECTED, "A person declined it."],
  policy: [TaskState.TASK_STATE_REJECTED, "The world model rejects it."],
  expired: [TaskState.TASK_STATE_REJECTED, "Nobody answered in time."],
  failed: [TaskState.TASK_STATE_FAILED, "The work failed."],
  interrupted: [TaskState.TASK_STATE_CANCELED, "It was stopped."],
};

export function standingOf({ intent, plan }: TaskWork): Standing {
  const { status, endReason = "declined", halted, pendingApprovals, channelId } = intent;
  if (status === "completed") return [TaskState.TASK_STATE_COMPLETED, "The work is done."];
  if (status === "violated") return [TaskState.TASK_STATE_FAILED, "The agent went beyond the intent."];
  if (status === "rejected") return ENDINGS[endReason];
  if (halted) return [TaskState.TASK_STATE_INPUT_REQUIRED, "It is halted until a person resumes it."];
  if (status === "approval_pending" || plan?.status === "approval_pending" || pendingApprovals > 0)
    return [TaskState.TASK_STATE_AUTH_REQUIRED, "It waits for a person's approval."];
  if (plan?.status === "held")
    return [TaskState.TASK_STATE_INPUT_REQUIRED, `Its plan is held for a person. ${plan.detail ?? ""}`];
  if (plan?.status === "failed" || plan?.status === "cancelled") {
    const sentence = `Its plan ${plan.status === "failed" ? "failed" : "was cancelled"}. ${plan.detail ?? ""}`;
    if (channelId !== TASK_CHANNELS.plan) return [TaskState.TASK_STATE_INPUT_REQUIRED, sentence];
    return [plan.status === "failed" ? TaskState.TASK_STATE_FAILED : TaskState.TASK_STATE_CANCELED, sentence];
  }
  if (plan) return [TaskState.TASK_STATE_WORKING, `Its plan is ${plan.status.replace("_", " ")}.`];
  if (status === "draft") return [TaskState.TASK_STATE_SUBMITTED, "It is a draft."];
  return status === "approved"
    ? [TaskState.TASK_STATE_SUBMITTED, `It is approved, and ${intent.agentName} may begin.`]
    : [TaskState.TASK_STATE_WORKING, `${intent.agentName} is working on it.`];
}

export function changedAt({ intent, plan }: TaskWork): string {
  const times = [intent.approvedAt, intent.endedAt, intent.halt?.at, plan?.createdAt, plan?.endedAt];
  return times.reduce<string>((latest, time) => (time && time > latest ? time : latest), intent.createdAt);
}

export async function readWork({ services, actor }: TaskCaller, id: string): Promise<TaskWork> {
  const intent = await USE_CASES.getIntent.run(services, actor, { id });
  const [plan] = (await USE_CASES.listPlans.run(services, actor, { intentId: intent.id, limit: 1 })).items;
  return { intent, plan };
}

async function artifactsOf({ services, actor }: TaskCaller, { id }: { id: string }): Promise<object[]> {
  const artifact = (name: string, data: object): object => ({
    artifactId: `${id}.${name}`,
    name,
    parts: [{ data, mediaType: "application/json" }],
  });
  const plan = await USE_CASES.getPlan.run(services, actor, { id });
  const seal = plan.status === "sealed" && (await USE_CASES.getSeal.run(services, actor, { id }));
  return [artifact("plan", plan), ...(seal ? [artifact("seal", seal)] : [])];
}

export async function toTask(
  caller: TaskCaller,
  work: TaskWork,
  wanted: { historyLength?: number | undefined; includeArtifacts?: boolean | undefined },
): Promise<Task> {
  const { intent, plan } = work;
  const { id, ref, sessionId: contextId = id } = intent;
  const [state, sentence] = standingOf(work);
  const timestamp = changedAt(work);
  const message = (name: string, role: Role, text: string): object => ({
    messageId: `${id}.${name}`,
    taskId: id,
    contextId,
    role,
    parts: [{ text }],
  });
  return Task.fromJSON({
    id,
    contextId,
    status: { state, timestamp, message: message(`${state}.${timestamp}`, Role.ROLE_AGENT, sentence.trim()) },
    artifacts: plan && wanted.includeArtifacts ? await artifactsOf(caller, plan) : [],
    history: wanted.historyLength === 0 ? [] : [message("request", Role.ROLE_USER, intent.rawInput)],
    metadata: {
      ref,
      riskLevel: intent.structured.riskLevel,
      url: `${caller.services.publicUrl}/intents/${id}`,
    },
  });
}
