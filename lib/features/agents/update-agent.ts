import { z } from "zod";
import { identifierSchema, nameSchema } from "../../engine/text";
import { recordEvent } from "../audit/record-event";
import { revokeCredentials } from "../identity/credentials";
import { command } from "../use-case/use-case";
import {
  agentViewSchema,
  assertCanOwn,
  describeForLog,
  findAgent,
  modeSchema,
  rootsSchema,
  viewAgent,
} from "./agents";

/** `home` and `location` are fixed, because its open intents were read in their light. Disabling revokes its keys. */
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
  async commit({ tx, actor, agents, input: { id, disabled, workspaces, ...settings } }) {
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
    if (disabled) await revokeCredentials(tx, actor.id, { agentId: id });
    return { id };
  },
  respond: ({ services, agents }, { id }) => viewAgent(services.db, agents, id),
});
