import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { toIntent, WITH_AGENT_AND_SESSION } from "../intents/intent-store";
import { byId, newestFirst, pageInput, pageOf, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import {
  findRun,
  originSchema,
  runOfIntent,
  runOfTrace,
  runSchema,
  toRunViews,
  tracesWithin,
  viewRun,
} from "./runs";

export const getRun = query({
  permission: "intent:read",
  input: z.object({ id: identifierSchema }),
  output: runSchema,
  read: async ({ services: { db }, agents, input }) => viewRun(db, await findRun(db, agents, input.id)),
});

/** Intents, and the traces that belong to none, newest first. */
export const listRuns = query({
  permission: "intent:read",
  input: pageInput.extend({ origin: originSchema.optional() }),
  output: pageOf(runSchema),
  async read({ services: { db }, agents, input }) {
    const { origin } = input;
    const intents =
      origin && origin !== "judged"
        ? []
        : await db.intent.findMany({
            ...newestFirst(input, { agent: agents }),
            include: WITH_AGENT_AND_SESSION,
          });
    const where = { intentId: null, origin, ...(await tracesWithin(db, agents)) };
    const traces = origin === "judged" ? [] : await db.trace.findMany(newestFirst(input, where));
    const runs = [...intents.map(toIntent).map(runOfIntent), ...traces.map(runOfTrace)];
    runs.sort((a, b) => (a.id < b.id ? 1 : -1));
    return toPage(runs, input.limit, byId, (shown) => toRunViews(db, shown));
  },
});
