import { mergeConstraints } from "../../engine/capture/constraints";
import { mergeChecks } from "../../engine/intent/check";
import { CHECK_LIMITS } from "../../engine/intent/check-limits";
import { hasEnded } from "../../engine/intent/lifecycle";
import type { StructuredIntent } from "../../engine/intent/structured-intent";
import { LIMITS } from "../../engine/limits";
import { riskExceeds } from "../../engine/risk";
import { identifierSchema } from "../../engine/text";
import { approvalRule } from "../../engine/world-model/approval-rule";
import { RemitError } from "../../platform/errors";
import type { Transaction } from "../../platform/writer/transaction";
import { forgetTrail } from "../loops/trails";
import type { Services } from "../services";
import type { Actor } from "../use-case/actor";
import { command } from "../use-case/use-case";
import { currentWorldModel } from "../world-model/current-world-model";
import { assessRequest, requesterFor, requestInput, type AssessedRequest } from "./assess-request";
import { permissionKey } from "./grant-request";
import { changeIntent, findIntent, placeOf, type Intent } from "./intent-store";
import { intentViewSchema, respondWithIntent } from "./intent-view";
import { addRevision } from "./revisions";
import { routeRequest, withLifts } from "./route-request";
import { passOn, recordInherited, without } from "./session-constraints";
import { carriedConstraints } from "./setbacks";
import { assertMayHandleDraft } from "./submit-intent";

function union<Item>(earlier: Item[], later: Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map([...earlier, ...later].map((item) => [keyOf(item), item])).values()].slice(
    -LIMITS.listItems,
  );
}

/** The opening request keeps its title, as "yes, go ahead" would make a poor one. Checks join once approved. */
function extend(current: StructuredIntent, next: StructuredIntent): StructuredIntent {
  const { riskLevel, riskReasons } = riskExceeds(next.riskLevel, current.riskLevel) ? next : current;
  return {
    ...current,
    scope: union(current.scope, next.scope, String),
    permissions: union(current.permissions, next.permissions, permissionKey),
    expectedBehavior: union(
      current.expectedBehavior,
      next.expectedBehavior,
      ({ activity, description }) => activity + description,
    ),
    deliverables: union(current.deliverables, next.deliverables, String),
    riskLevel,
    riskReasons,
  };
}

function assertRoomForChecks(current: StructuredIntent, next: StructuredIntent): void {
  if (!next.checks) return;
  const stated = mergeChecks(current.checks, next.checks).filter(({ origin }) => origin !== "workspace");
  if (stated.length > CHECK_LIMITS.statedChecks) {
    throw new RemitError(
      "wrong_state",
      `An intent's requests state at most ${CHECK_LIMITS.statedChecks} checks.`,
    );
  }
}

async function editDraft(
  tx: Transaction,
  intent: Intent,
  actor: Actor,
  request: AssessedRequest,
): Promise<void> {
  const { rawInput, source, structured } = request;
  assertMayHandleDraft(actor, intent);
  await changeIntent(tx, intent, {
    rawInput,
    source,
    structured,
    senderId: actor.id,
    requesterId: requesterFor(actor, intent.agent),
  });
  await addRevision(tx, intent, { kind: "edit", authorId: actor.id, rawInput, structured });
}

/** Each follow-up has an approval of its own, so that nobody comes to approve what they asked for earlier. */
export async function followUp(
  services: Services,
  tx: Transaction,
  intent: Intent,
  actor: Actor,
  request: AssessedRequest,
): Promise<void> {
  const { workspace } = intent;
  const { rawInput } = request;
  assertRoomForChecks(intent.structured, request.structured);
  const inForce = intent.structured.constraints;
  const place = placeOf(workspace, intent.agent);
  const { structured, lifts } = withLifts(request, { inForce, place, fromAgent: actor.role === "agent" });
  const revision = await addRevision(tx, intent, {
    kind: "follow_up",
    authorId: actor.id,
    rawInput,
    structured,
  });

  const worldModel = await currentWorldModel(services, tx.db);
  const refused = approvalRule(worldModel, structured.riskLevel).mode === "rejected";
  const extended = refused ? intent.structured : extend(intent.structured, structured);
  const left = await carriedConstraints({ db: tx.db, now: tx.now, worldModel }, { ...intent, rawInput });
  const carried = without(left, inForce);
  const constraints = mergeConstraints(inForce, [...structured.constraints, ...carried]);
  await changeIntent(tx, intent, { structured: { ...extended, constraints } });
  recordInherited(tx, intent, actor.id, carried);
  await passOn(tx, intent, structured.constraints);
  await forgetTrail(tx, intent.agentSessionId);
  await routeRequest(
    tx,
    intent,
    { kind: "intent", opening: false, revision, rawInput, workspace, structured, lifts },
    { worldModel, requesterId: requesterFor(actor, intent.agent), prompt: request.prompt },
  );
}

/** Replaces a draft's text. On any other open intent, its constraints apply at once and its grants wait. */
export const reviseIntent = command({
  permission: "intent:create",
  input: requestInput.extend({ id: identifierSchema }),
  output: intentViewSchema,
  prepare: async (call) =>
    assessRequest(call, await findIntent(call.services.db, call.agents, call.input.id)),
  async commit({ services, tx, actor, agents, input, prepared }) {
    const intent = await findIntent(tx.db, agents, input.id);
    if (hasEnded(intent.status)) {
      throw new RemitError("wrong_state", `This intent ended as ${intent.status}. Open a new one.`);
    }
    if (intent.status === "draft") await editDraft(tx, intent, actor, prepared);
    else await followUp(services, tx, intent, actor, prepared);
    return { id: intent.id };
  },
  respond: respondWithIntent,
});
