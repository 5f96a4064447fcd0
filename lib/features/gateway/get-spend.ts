import { z } from "zod";
import { DAY_MS } from "../../engine/days";
import { addTally, emptyTally, type Tally } from "../../engine/gateway/account";
import { tokensOf } from "../../engine/gateway/usage";
import { identifierSchema } from "../../engine/text";
import { query } from "../use-case/use-case";
import { currentWorldModel } from "../world-model/current-world-model";
import { dayOf, toDayBook } from "./books";
import { spendSchema, toSpend } from "./session-view";

function addTo(sums: Map<string, Tally>, key: string, more: Tally): void {
  const sum = sums.get(key) ?? emptyTally();
  addTally(sum, more);
  sums.set(key, sum);
}

const dearestFirst = (sums: Map<string, Tally>): [string, Tally][] =>
  [...sums].sort(([, a], [, b]) => b.nanoUsd - a.nanoUsd || tokensOf(b) - tokensOf(a));

/** `days` are whole days in UTC, of which today is the last. */
export const getSpend = query({
  permission: "gateway:read",
  input: z.object({
    days: z.coerce.number().int().min(1).max(366).default(1),
    agentId: identifierSchema.optional(),
  }),
  output: z.object({
    from: z.string(),
    total: spendSchema,
    agents: z.array(spendSchema.extend({ id: z.string(), name: z.string() })),
    models: z.array(spendSchema.extend({ model: z.string() })),
    /** Requests and their answers are being stored. */
    storesContent: z.boolean(),
  }),
  async read({ services, agents, input: { days, agentId } }) {
    const { db } = services;
    await services.writer.caughtUp();
    const from = dayOf(new Date(services.now().getTime() - (days - 1) * DAY_MS));
    const visible = await db.agent.findMany({
      where: { id: agentId, AND: agents },
      select: { id: true, name: true },
    });
    const names = new Map(visible.map(({ id, name }) => [id, name]));
    const [total, byAgent, byModel] = [emptyTally(), new Map<string, Tally>(), new Map<string, Tally>()];
    for (const row of await db.gatewayDay.findMany({ where: { day: { gte: from }, agentId } })) {
      if (!names.has(row.agentId)) continue;
      const { account, models } = toDayBook(row);
      addTally(total, account.tally);
      if (models.length > 0) addTo(byAgent, row.agentId, account.tally);
      for (const { model, tally } of models) addTo(byModel, model, tally);
    }
    return {
      from,
      total: toSpend(total),
      agents: dearestFirst(byAgent).map(([id, tally]) => ({
        id,
        name: names.get(id) ?? id,
        ...toSpend(tally),
      })),
      models: dearestFirst(byModel).map(([model, tally]) => ({ model, ...toSpend(tally) })),
      storesContent: (await currentWorldModel(services, db)).document.gateway.store === "content",
    };
  },
});
