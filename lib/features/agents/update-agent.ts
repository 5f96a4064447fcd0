import { z } from "zod";
import { budgetSchema } from "../../engine/gateway/policy";
import { identifierSchema, nameSchema } from "../../engine/text";
import { revokeCredentials } from "../identity/credentials";
import { interruptIntents } from "../intents/end-intent";
import { assertTeamExists } from "../teams/teams";
import { switchedSince } from "../use-case/switched-since";
import { command } from "../use-case/use-case";
import {
  agentViewSchema,
  assertCanOwn,
  findAgent,
  hostOf,
  isUnderRoots,
  modeSchema,
  realFolders,
  recordAgentChange,
  rootsSchema,
  viewAgent,
} from "./agents";

/**
 * `home` and `location` are not changed here, because its open intents were read in their light. Disabling revokes its
 * keys and ends its intents, and taking a root away ends those that work under it.
 */
export const updateAgent = command({
  permission: "agent:manage",
  input: z.object({
    id: identifierSchema,
    name: nameSchema.optional(),
    ownerId: identifierSchema.nullable().optional(),
    teamId: identifierSchema.nullable().optional(),
    workspaces: rootsSchema.optional(),
    mode: modeSchema.optional(),
    budget: budgetSchema.nullable().optional(),
    trustPrompts: z.boolean().optional(),
    disabled: z.boolean().optional(),
  }),
  output: agentViewSchema,
  prepare: async ({ services, agents, input: { id, workspaces } }) =>
    workspaces && realFolders(hostOf(services, await findAgent(services.db, agents, id)), workspaces),
  async commit({ tx, actor, agents, input, prepared: roots }) {
    const { id, disabled, workspaces, trustPrompts, budget, ...settings } = input;
    const before = await findAgent(tx.db, agents, id);
    if (settings.ownerId !== before.ownerId) await assertCanOwn(tx.db, settings.ownerId);
    await assertTeamExists(tx.db, settings.teamId);
    const disabledAt = switchedSince(before.disabledAt, disabled, tx.now);
    const agent = await tx.db.agent.update({
      where: { id },
      data: {
        ...settings,
        disabledAt,
        budget: budget && JSON.stringify(budget),
        trustPromptsAt: switchedSince(before.trustPromptsAt, trustPrompts, tx.now),
        workspaces: workspaces && JSON.stringify(workspaces),
      },
    });
    recordAgentChange(tx, actor.id, agent);
    if (disabled) {
      await revokeCredentials(tx, actor.id, { agentId: id });
      await interruptIntents(tx, { agent: { id }, actorId: actor.id, reason: "Its agent was disabled." });
    } else if (roots) {
      await interruptIntents(tx, {
        agent: { id },
        spares: (workspace) => isUnderRoots(workspace, roots),
        actorId: actor.id,
        reason: "Its workspace is no longer within the agent's roots.",
      });
    }
    return { id };
  },
  respond: ({ services, agents }, { id }) => viewAgent(services.db, agents, id),
});
