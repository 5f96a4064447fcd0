import { z } from "zod";
import { pageInput, pageOf, seqSchema, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { isLive, readLeases } from "./leases";

const leaseViewSchema = z.object({
  token: z.number(),
  intentId: z.string(),
  intentRef: z.string(),
  /** The holder is either a plan's step or an action. */
  planId: z.string().optional(),
  position: z.number().optional(),
  actionId: z.string().optional(),
  resources: z.array(z.string()),
  expiresAt: z.string(),
});

export const listLeases = query({
  permission: "intent:read",
  input: pageInput.extend({ cursor: seqSchema.optional() }),
  output: pageOf(leaseViewSchema),
  async read({ services, agents, input: { limit, cursor = Infinity } }) {
    const live = (await readLeases(services.db)).filter((lease) => isLive(lease, services.now()));
    const intents = await services.db.intent.findMany({
      where: { id: { in: live.map(({ intentId }) => intentId) }, agent: agents },
      select: { id: true, ref: true },
    });
    const views = live.flatMap(({ holder, token, intentId, planId, resources, expiresAt }) => {
      const intentRef = intents.find(({ id }) => id === intentId)?.ref;
      if (intentRef === undefined || token >= cursor) return [];
      const by = planId === null ? { actionId: holder } : { planId, position: Number(holder.split("/")[1]) };
      return { token, intentId, intentRef, resources, expiresAt: new Date(expiresAt).toISOString(), ...by };
    });
    views.sort((one, other) => other.token - one.token);
    return toPage(
      views,
      limit,
      ({ token }) => String(token),
      (shown) => shown,
    );
  },
});
