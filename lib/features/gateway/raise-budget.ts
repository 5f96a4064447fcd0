import { z } from "zod";
import { budgetInForce } from "../../engine/gateway/budget";
import { formatMeasure, MEASURES } from "../../engine/gateway/measures";
import { budgetSchema, limitsOf, type Budget } from "../../engine/gateway/policy";
import { identifierSchema, reasonSchema } from "../../engine/text";
import { budgetOf } from "../agents/agents";
import { recordEvent } from "../audit/record-event";
import { invalidField } from "../use-case/parse-input";
import { command } from "../use-case/use-case";
import { currentWorldModel } from "../world-model/current-world-model";
import { Books, dayOf } from "./books";
import { findSession, sessionViewSchema, viewSession } from "./session-view";

function assertRaises(wanted: Budget, inForce: Budget): void {
  for (const measure of MEASURES) {
    const [amount, limit] = [wanted[measure], inForce[measure]];
    if (amount === undefined) continue;
    if (limit === undefined) throw invalidField(measure, "has no limit here, so there is none to raise");
    if (amount < limit)
      throw invalidField(measure, `must be at least the present ${formatMeasure(measure, limit)}`);
  }
}

/**
 * Sets higher limits for one session, or for its agent until midnight UTC. Naming `usd` also accepts the requests
 * of unknown cost that came before.
 */
export const raiseBudget = command({
  permission: "gateway:raise",
  input: budgetSchema
    .extend({
      id: identifierSchema,
      scope: z.enum(["session", "day"]).default("session"),
      reason: reasonSchema.optional(),
    })
    .refine(
      (given) => MEASURES.some((measure) => given[measure] !== undefined),
      "must give requests, tokens or usd",
    ),
  output: sessionViewSchema,
  async commit({ services, tx, actor, agents, input: { id, scope, reason, ...budget } }) {
    const { agent, intents } = await findSession(tx.db, agents, id);
    const { gateway } = (await currentWorldModel(services, tx.db)).document;
    const books = new Books(tx.db);
    const { account } = await (scope === "day" ? books.day(agent.id, dayOf(tx.now)) : books.session(id));
    assertRaises(budget, budgetInForce(limitsOf(gateway, agent.id, budgetOf(agent))[scope], account));
    for (const measure of MEASURES) account.raised[measure] = budget[measure] ?? account.raised[measure];
    if (budget.usd !== undefined) account.unpriced = 0;

    const blocked = await tx.db.gatewaySession.findMany({
      where: { block: { not: null }, session: scope === "day" ? { agentId: agent.id } : { id } },
      select: { agentSessionId: true },
    });
    for (const { agentSessionId } of blocked) {
      const session = await books.session(agentSessionId);
      if (session.block?.rule === `budget.${scope}`) session.block = undefined;
    }
    await books.write();
    recordEvent(tx, {
      type: "budget.raised",
      actorId: actor.id,
      intentId: intents[0]?.id,
      facts: { agentSessionId: id, agentId: agent.id, scope, budget },
      content: { reason },
    });
    return { id };
  },
  respond: viewSession,
});
