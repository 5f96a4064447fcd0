import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { sessionIdSchema } from "../intents/assess-request";
import { findToolBlocks } from "../loops/tool-blocks";
import { byId, newestFirst, pageInput, pageOf, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { sessionViewSchema, toSessionViews, viewSession, WITH_SESSION_FACTS } from "./session-view";

/** An intent that names no session has one to itself, which is listed only while a tool call of it is blocked. */
export const listAgentSessions = query({
  permission: "gateway:read",
  input: pageInput.extend({
    agentId: identifierSchema.optional(),
    name: sessionIdSchema.optional(),
    /** Only those with a block. */
    blocked: z.literal("true").optional(),
  }),
  output: pageOf(sessionViewSchema),
  async read({ services, agents, input }) {
    await services.writer.caughtUp();
    const { agentId, name, blocked } = input;
    const looping = [...(await findToolBlocks(services, services.db)).keys()];
    const listed = blocked ? { gateway: { block: { not: null } } } : { name: { not: null } };
    const where = { agentId, name, agent: agents, OR: [listed, { id: { in: looping } }] };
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
  read: (call) => call.services.writer.caughtUp().then(() => viewSession(call, call.input)),
});
