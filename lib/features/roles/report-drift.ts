import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { findSite } from "../decisions/site";
import { findIntent } from "../intents/intent-store";
import { addFindings, findPlan } from "../plans/plan-store";
import { planViewSchema, viewPlan } from "../plans/plan-view";
import { command } from "../use-case/use-case";
import { findingsSchema } from "./answers";
import { refusalError, usePower } from "./use-power";

/** The verifier's word that the work is leaving its plan or its request. It stops nothing. */
export const reportDrift = command({
  permission: "plan:take-part",
  input: z.object({ id: identifierSchema, findings: findingsSchema.min(1, "must have a finding") }),
  output: planViewSchema,
  prepare: async ({ services, agents, input }) =>
    findSite(services, {}, (await findPlan(services.db, agents, input.id)).intentId),
  async commit({ services, tx, actor, input: { id, findings }, prepared: site }) {
    if ((await findIntent(tx.db, {}, site.intentId)).roles === null)
      throw new RemitError("wrong_state", "This plan's intent names no roles, so it has no verifier.");
    const refusal = await usePower(services, tx, site, { agentId: actor.id, power: "report_drift" });
    const by = { actorId: actor.id, role: "verifier" } as const;
    if (!refusal) await addFindings(tx, await findPlan(tx.db, {}, id), by, findings);
    return { id, refusal };
  },
  async respond(call, { id, refusal }) {
    if (refusal) throw refusalError(refusal);
    return viewPlan(call, id);
  },
});
