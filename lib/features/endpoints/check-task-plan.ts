import { z } from "zod";
import { planSchema } from "../../engine/plans/plan";
import { folderSchema, identifierSchema } from "../../engine/text";
import { placeUnder } from "../../engine/world-model/world-model";
import { RemitError } from "../../platform/errors";
import { findAgent, hostOf, realFolders } from "../agents/agents";
import { checkForm } from "../plans/check-form";
import { invalidField } from "../use-case/parse-input";
import { query } from "../use-case/use-case";
import { currentWorldModel } from "../world-model/current-world-model";

/** Refuses a malformed plan before its task opens an intent. Judging it takes that intent, and comes later. */
export const checkTaskPlan = query({
  permission: "plan:submit",
  input: z.object({
    plan: planSchema,
    workspace: folderSchema,
    agentId: identifierSchema.optional(),
    roles: z.unknown().optional(),
  }),
  output: z.void(),
  async read({ services, agents, input }) {
    const agentId = input.agentId ?? agents.id;
    if (agentId === undefined) throw invalidField("agentId", "is required when a person makes the request");
    const agent = await findAgent(services.db, agents, agentId);
    const host = hostOf(services, agent);
    if (!host)
      throw new RemitError(
        "no_workspace_host",
        "This agent is remote, so the server cannot run a plan for it.",
      );
    const [workspace = input.workspace, home] = await realFolders(
      host,
      [input.workspace, agent.home ?? []].flat(),
    );
    const place = placeUnder(await currentWorldModel(services, services.db), { workspace, home });
    await checkForm(services, input.plan.steps, {
      place,
      hasRoles: input.roles !== undefined,
      isRunbook: false,
    });
  },
});
