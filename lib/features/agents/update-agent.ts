import { z } from "zod";
import { OPEN_STATUSES } from "../../engine/intent/lifecycle";
import { identifierSchema, nameSchema } from "../../engine/text";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";
import { revokeCredentials } from "../identity/credentials";
import { endIntent } from "../intents/end-intent";
import { findIntent } from "../intents/intent-store";
import { command } from "../use-case/use-case";
import {
  agentViewSchema,
  assertCanOwn,
  describeForLog,
  findAgent,
  hostOf,
  isUnderRoots,
  modeSchema,
  realFolders,
  rootsSchema,
  viewAgent,
} from "./agents";

async function endIntentsOutside(
  tx: Transaction,
  { agentId, roots, actorId }: { agentId: string; roots: string[]; actorId: string },
): Promise<void> {
  const open = await tx.db.intent.findMany({
    where: { agentId, status: { in: [...OPEN_STATUSES] } },
    select: { id: true, realWorkspace: true },
  });
  const reason = "Its workspace is no longer within the agent's roots.";
  for (const { id } of open.filter(({ realWorkspace }) => !isUnderRoots(realWorkspace, roots))) {
    const intent = await findIntent(tx.db, {}, id);
    await endIntent(tx, intent, { to: "rejected", endReason: "interrupted", actorId, reason });
  }
}

/**
 * `home` and `location` are fixed, because its open intents were read in their light. Disabling revokes its
 * keys, and taking a root away ends the intents that work under it.
 */
export const updateAgent = command({
  permission: "agent:manage",
  input: z.object({
    id: identifierSchema,
    name: nameSchema.optional(),
    ownerId: identifierSchema.nullable().optional(),
    workspaces: rootsSchema.optional(),
    mode: modeSchema.optional(),
    disabled: z.boolean().optional(),
  }),
  output: agentViewSchema,
  prepare: async ({ services, agents, input: { id, workspaces } }) =>
    workspaces && realFolders(hostOf(services, await findAgent(services.db, agents, id)), workspaces),
  async commit({ tx, actor, agents, input: { id, disabled, workspaces, ...settings }, prepared: roots }) {
    const before = await findAgent(tx.db, agents, id);
    if (settings.ownerId !== before.ownerId) await assertCanOwn(tx.db, settings.ownerId);
    const disabledAt = disabled === undefined ? undefined : disabled ? (before.disabledAt ?? tx.now) : null;
    const agent = await tx.db.agent.update({
      where: { id },
      data: { ...settings, disabledAt, workspaces: workspaces && JSON.stringify(workspaces) },
    });
    const { facts, content } = describeForLog(agent);
    recordEvent(tx, {
      type: "agent.changed",
      actorId: actor.id,
      facts: { ...facts, disabled: agent.disabledAt !== null },
      content,
    });
    if (roots) await endIntentsOutside(tx, { agentId: id, roots, actorId: actor.id });
    if (disabled) await revokeCredentials(tx, actor.id, { agentId: id });
    return { id };
  },
  respond: ({ services, agents }, { id }) => viewAgent(services.db, agents, id),
});
