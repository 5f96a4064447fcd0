import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { sessionIdSchema } from "../intents/assess-request";
import { byId, newestFirst, pageInput, pageOf, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { caughtUp } from "./ledger";
import { sessionViewSchema, toSessionViews, viewSession, WITH_SESSION_FACTS } from "./session-view";

/** An intent that names no session has one to itself, which is not listed. */
export const listAgentSessions = query({
  permission: "gateway:read",
  input: pageInput.extend({
    agentId: identifierSchema.optional(),
    name: sessionIdSchema.optional(),
    /** Only those whose last request the gateway blocked. */
    blocked: z.literal("true").optional(),
  }),
  output: pageOf(sessionViewSchema),
  async read({ services, agents, input }) {
    await caughtUp(services);
    const { agentId, name = { not: null }, blocked } = input;
    const where = { agentId, name, agent: agents, gateway: blocked && { block: { not: null } } };
    const rows = await services.db.agentSession.findMany({
      ...newestFirst(input, where),
      include: WITH_SESSION_FACTS,
    });
    return toPage(rows, input.limit, byId, async (shown) =>
      (await toSessionViews(services, shown)).filter(({ block }) => block ?? !blocked),
    );
  },
});

export const getAgentSession = query({
  permission: "gateway:read",
  input: z.object({ id: identifierSchema }),
  output: sessionViewSchema,
  read: (call) => caughtUp(call.services).then(() => viewSession(call, call.input)),
});
