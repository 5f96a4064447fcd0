import { can } from "../../engine/access/permissions";
import { LIMITS } from "../../engine/limits";
import type { AgentRow } from "../../platform/database/client";
import { RemitError } from "../../platform/errors";
import { newId } from "../../platform/ids";
import type { Transaction } from "../../platform/writer/transaction";
import { changeSetup, setupColumns, setupOf } from "../agents/agent-setup";
import { describeForLog } from "../agents/agents";
import { closeApproval, openApproval, toApproval, WITH_VOTES } from "../approvals/approval-store";
import type { AgentSetup } from "../approvals/subjects";
import { recordEvent } from "../audit/record-event";
import type { Services } from "../services";
import type { Actor } from "../use-case/actor";
import { switchedSince } from "../use-case/switched-since";
import { currentWorldModel } from "../world-model/current-world-model";
import type { AgentRequest } from "./agent-request";
import { isSameSetup, planSetup } from "./plan-setup";

async function insertAgent(
  tx: Transaction,
  owner: Actor,
  { client, machine, trustPrompts }: AgentRequest,
  setup: AgentSetup,
): Promise<AgentRow> {
  const plainName = `${client} on ${machine}`;
  const isTaken = (await tx.db.agent.count({ where: { client, machine } })) > 0;
  const agent = await tx.db.agent.create({
    data: {
      ...setupColumns(setup),
      id: newId(),
      name: (isTaken ? `${plainName} (${owner.name})` : plainName).slice(0, LIMITS.nameChars),
      ownerId: owner.id,
      profile: "coding",
      client,
      machine,
      trustPromptsAt: trustPrompts ? tx.now : null,
      createdAt: tx.now,
    },
  });
  recordEvent(tx, { type: "agent.created", actorId: owner.id, ...describeForLog(agent) });
  return agent;
}

/** A new agent would be a way around a pause that its owner cannot lift. */
async function assertNotPaused(tx: Transaction, owner: Actor): Promise<void> {
  if (can(owner.role, "intent:overrule")) return;
  const pauses = await tx.db.pause.findMany({ where: { pausedBy: { not: owner.id } } });
  const where = { id: { in: pauses.map(({ scope }) => scope) }, ownerId: owner.id, disabledAt: null };
  const paused = await tx.db.agent.findFirst({ where });
  if (paused)
    throw new RemitError(
      "wrong_state",
      `${paused.name} is paused. Have it resumed before you add another agent.`,
    );
}

/** An agent has at most one such request waiting: a different one takes its place, and none withdraws it. */
async function askAdmin(
  services: Services,
  tx: Transaction,
  owner: Actor,
  { agentId, setup }: { agentId: string; setup: AgentSetup | undefined },
): Promise<void> {
  const where = { agentId, kind: "agent", status: "pending" };
  const row = await tx.db.approval.findFirst({ where, include: WITH_VOTES });
  const earlier = row && toApproval(row);
  if (setup && earlier?.subject.kind === "agent" && isSameSetup(earlier.subject.setup, setup)) return;
  if (earlier)
    await closeApproval(tx, earlier, {
      status: "withdrawn",
      actorId: owner.id,
      reason: "A later request took its place.",
    });
  if (!setup) return;
  await openApproval(tx, {
    agentId,
    subject: { kind: "agent", setup },
    riskLevel: "high",
    requesterId: owner.id,
    worldModel: await currentWorldModel(services, tx.db),
  });
}

/**
 * Gives the id of the owner's agent for this client and machine. Connecting again finds the same agent, so that
 * it keeps its record, its pause and its sessions' constraints.
 */
export async function registerAgent(
  services: Services,
  tx: Transaction,
  owner: Actor,
  request: AgentRequest,
): Promise<string> {
  const { client, machine, trustPrompts } = request;
  const known = await tx.db.agent.findFirst({ where: { ownerId: owner.id, client, machine } });
  if (known?.disabledAt) {
    throw new RemitError("wrong_state", `${known.name} is disabled. Ask an admin to enable it.`);
  }
  const { now, awaited } = planSetup(
    request,
    known ? setupOf(known) : undefined,
    can(owner.role, "agent:manage"),
  );
  if (!known) await assertNotPaused(tx, owner);
  const agent = known ?? (await insertAgent(tx, owner, request, now));
  const trustPromptsAt = switchedSince(agent.trustPromptsAt, trustPrompts, tx.now);
  if (!isSameSetup(setupOf(agent), now) || trustPromptsAt !== agent.trustPromptsAt) {
    await changeSetup(tx, agent, { setup: now, trustPromptsAt, actorId: owner.id });
  }
  const statesSetup = (request.location ?? request.mode ?? request.workspaces) !== undefined;
  if (awaited || statesSetup) await askAdmin(services, tx, owner, { agentId: agent.id, setup: awaited });
  return agent.id;
}
