import { z } from "zod";
import { mergeConstraints } from "../../engine/capture/constraints";
import { intentSourceSchema } from "../../engine/intent/structured-intent";
import { identifierSchema, reasonSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import type { Transaction } from "../../platform/writer/transaction";
import type { Services } from "../services";
import { chooseStrategy } from "../strategies/choose-strategy";
import type { Actor } from "../use-case/actor";
import { command } from "../use-case/use-case";
import { withDefaultChecks } from "../workspaces/default-checks";
import { currentWorldModel } from "../world-model/current-world-model";
import type { AssessedRequest } from "./assess-request";
import { changeIntent, constraintsOfSession, findIntent, placeOf, type Intent } from "./intent-store";
import { intentViewSchema, respondWithIntent } from "./intent-view";
import { moveIntent } from "./move-intent";
import { routeRequest, withLifts } from "./route-request";
import { passOn, recordInherited, without } from "./session-constraints";
import { carriedConstraints } from "./setbacks";
import { weighRequest } from "./weigh-request";

export const intentWithReasonInput = z.object({ id: identifierSchema, reason: reasonSchema.optional() });

/** An agent must not speak in a person's name by changing or sending their draft. */
export function assertMayHandleDraft(actor: Actor, intent: Intent): void {
  if (actor.role === "agent" && intent.senderId !== actor.id) {
    throw new RemitError("forbidden", "A person wrote this draft, so only a person can change or submit it.");
  }
}

/** Takes on the session's constraints, adds its own to them, and routes the draft by its risk. */
export async function submitDraft(
  services: Services,
  tx: Transaction,
  intent: Intent,
  { prompt, ...by }: { actorId: string; reason?: string | undefined; prompt?: AssessedRequest["prompt"] },
): Promise<void> {
  await moveIntent(tx, intent, { to: "approval_pending", ...by });
  const { rawInput, workspace, revision, requesterId } = intent;
  const inForce = constraintsOfSession(intent.session);
  const place = placeOf(workspace, intent.agent);
  // A draft may have been written before the agent's latest violation.
  const worldModel = await currentWorldModel(services, tx.db);
  const weighed = await weighRequest({ db: tx.db, now: tx.now, worldModel }, intent.structured, {
    agentId: intent.agentId,
    requesterId,
    place,
  });
  const checked = await withDefaultChecks(tx.db, weighed, intent);
  const { structured: own, lifts } = withLifts(
    { rawInput, source: intentSourceSchema.parse(intent.source), structured: checked },
    { inForce, place, fromAgent: intent.senderId === intent.agentId },
  );
  // These belong to the request, so the session's other work does not inherit them.
  const carried = await carriedConstraints({ db: tx.db, now: tx.now, worldModel }, intent);
  const inherited = [...without(inForce, own.constraints), ...carried];
  const structured = { ...own, constraints: mergeConstraints(own.constraints, inherited) };
  if (inherited.length > 0 || own !== intent.structured) await changeIntent(tx, intent, { structured });
  recordInherited(tx, intent, by.actorId, inherited);
  await passOn(tx, intent, own.constraints);
  await routeRequest(
    tx,
    intent,
    { kind: "intent", opening: true, revision, rawInput, workspace, structured, lifts },
    { worldModel, requesterId, prompt },
  );
  // An agent works within its profile while it waits.
  if (intent.status === "approval_pending") await chooseStrategy(tx, intent);
}

/** A person who submits an agent's draft becomes its requester. A person's draft stays its author's. */
export const submitIntent = command({
  permission: "intent:create",
  input: intentWithReasonInput,
  output: intentViewSchema,
  async commit({ services, tx, actor, agents, input }) {
    const intent = await findIntent(tx.db, agents, input.id);
    if (intent.status === "draft") assertMayHandleDraft(actor, intent);
    if (actor.role !== "agent" && intent.senderId === intent.agentId) {
      await changeIntent(tx, intent, { requesterId: actor.id });
    }
    await submitDraft(services, tx, intent, { actorId: actor.id, reason: input.reason });
    return { id: intent.id };
  },
  respond: respondWithIntent,
});
