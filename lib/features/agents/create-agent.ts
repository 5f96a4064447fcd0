import { z } from "zod";
import { budgetSchema } from "../../engine/gateway/policy";
import { folderSchema, identifierSchema, nameSchema } from "../../engine/text";
import { hasProfile } from "../../engine/world-model/world-model";
import { newId } from "../../platform/ids";
import { recordEvent } from "../audit/record-event";
import { issueCredential } from "../identity/credentials";
import { assertTeamExists } from "../teams/teams";
import { invalidField } from "../use-case/parse-input";
import { command } from "../use-case/use-case";
import { currentWorldModel } from "../world-model/current-world-model";
import {
  agentViewSchema,
  assertCanOwn,
  describeForLog,
  locationSchema,
  modeSchema,
  rootsSchema,
  viewAgent,
} from "./agents";

/** The key is shown this once; a repeat under the same Idempotency-Key leaves it out. */
export const createAgent = command({
  permission: "agent:manage",
  input: z.object({
    name: nameSchema,
    workspaces: rootsSchema,
    ownerId: identifierSchema.optional(),
    teamId: identifierSchema.optional(),
    home: folderSchema.optional(),
    profile: nameSchema.default("coding"),
    location: locationSchema.default("local"),
    mode: modeSchema.default("enforce"),
    budget: budgetSchema.optional(),
    trustPrompts: z.boolean().default(false),
  }),
  output: agentViewSchema.extend({ key: z.string().optional() }),
  async commit({ services, tx, actor, input: { trustPrompts, ...input } }) {
    await assertCanOwn(tx.db, input.ownerId);
    await assertTeamExists(tx.db, input.teamId);
    if (!hasProfile(await currentWorldModel(services, tx.db), input.profile)) {
      throw invalidField("profile", "must be one of the world model's profiles");
    }
    const agent = await tx.db.agent.create({
      data: {
        ...input,
        id: newId(),
        workspaces: JSON.stringify(input.workspaces),
        budget: input.budget && JSON.stringify(input.budget),
        trustPromptsAt: trustPrompts ? tx.now : null,
        createdAt: tx.now,
      },
    });
    recordEvent(tx, { type: "agent.created", actorId: actor.id, ...describeForLog(agent) });
    const { secret } = await issueCredential(tx, actor.id, {
      kind: "key",
      label: "First key",
      agentId: agent.id,
    });
    return { id: agent.id, key: secret };
  },
  respond: async ({ services, agents }, receipt) => ({
    ...(await viewAgent(services.db, agents, receipt.id)),
    ...receipt,
  }),
});
