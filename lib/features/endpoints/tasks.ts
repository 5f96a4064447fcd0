import { z } from "zod";
import { sessionIdSchema } from "../intents/assess-request";
import { toIntent, WITH_AGENT_AND_SESSION } from "../intents/intent-store";
import { intentViewSchema, toIntentViews } from "../intents/intent-view";
import { toPlan, WITHOUT_SEAL } from "../plans/plan-store";
import { planSummarySchema, toPlanSummaries } from "../plans/plan-view";
import { query } from "../use-case/use-case";
import { ENDPOINT_LIMITS } from "./limits";
import { TASK_CHANNELS } from "./task-channels";

/** An intent and its latest plan. */
const workSchema = z.object({ intent: intentViewSchema, plan: planSummarySchema.optional() });
export type TaskWork = z.infer<typeof workSchema>;

/** The latest intents that came as A2A tasks, newest first. */
export const listTaskWork = query({
  permission: "intent:read",
  input: z.object({ contextId: sessionIdSchema.optional() }),
  output: z.array(workSchema),
  async read({ services: { db }, agents, input }) {
    const rows = await db.intent.findMany({
      where: {
        channelId: { in: Object.values(TASK_CHANNELS) },
        agent: agents,
        session: { name: input.contextId },
      },
      orderBy: { id: "desc" },
      take: ENDPOINT_LIMITS.listedTasks,
      include: WITH_AGENT_AND_SESSION,
    });
    const where = { intentId: { in: rows.map(({ id }) => id) } };
    const plans = await db.plan.findMany({ where, orderBy: { id: "asc" }, omit: WITHOUT_SEAL });
    const latest = [...new Map(plans.map((plan) => [plan.intentId, toPlan(plan)])).values()];
    const summaries = new Map((await toPlanSummaries(db, latest)).map((plan) => [plan.intentId, plan]));
    const intents = await toIntentViews(db, rows.map(toIntent));
    return intents.map((intent) => ({ intent, plan: summaries.get(intent.id) }));
  },
});
