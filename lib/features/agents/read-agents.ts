import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { byId, newestFirst, pageInput, pageOf, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { agentViewSchema, toAgentViews, viewAgent, WITH_OWNER_AND_KEYS } from "./agents";

export const getAgent = query({
  permission: "agent:read",
  input: z.object({ id: identifierSchema }),
  output: agentViewSchema,
  read: ({ services, agents, input }) => viewAgent(services.db, agents, input.id),
});

export const listAgents = query({
  permission: "agent:read",
  input: pageInput.extend({ teamId: identifierSchema.optional() }),
  output: pageOf(agentViewSchema),
  async read({ services, agents, input }) {
    const rows = await services.db.agent.findMany({
      ...newestFirst(input, { AND: agents, teamId: input.teamId }),
      include: WITH_OWNER_AND_KEYS,
    });
    return toPage(rows, input.limit, byId, (shown) => toAgentViews(services.db, shown));
  },
});
