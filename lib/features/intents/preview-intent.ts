import { z } from "zod";
import { constraintSchema } from "../../engine/intent/constraint";
import { structuredIntentSchema } from "../../engine/intent/structured-intent";
import { requiredShape, shapeSchema } from "../../engine/plans/roles";
import { approvalRule } from "../../engine/world-model/approval-rule";
import { newId } from "../../platform/ids";
import { query } from "../use-case/use-case";
import { withDefaultChecks } from "../workspaces/default-checks";
import { currentWorldModel } from "../world-model/current-world-model";
import { assessOpeningRequest, openingRequestInput } from "./assess-request";
import { placeOf } from "./intent-store";
import { withLifts } from "./route-request";
import { inheritedConstraints, without } from "./session-constraints";
import { carriedConstraints } from "./setbacks";

/** What creating this intent would give, by the offline rules. It stores nothing. */
export const previewIntent = query({
  permission: "intent:create",
  input: openingRequestInput,
  output: z.object({
    /** With secrets redacted, as it would be kept. */
    rawInput: z.string(),
    structured: structuredIntentSchema,
    /** The constraints of the agent session, the project's rule files and violated attempts that would apply as well. */
    inherited: z.array(constraintSchema),
    /** Those of them that this request would lift, once approved. */
    lifts: z.array(constraintSchema),
    /** The models that would read it as well, once it is sent. */
    models: z.array(z.string()),
    /** The roles that the world model requires at its risk. */
    requiredShape: shapeSchema,
    approval: z.discriminatedUnion("mode", [
      z.object({ mode: z.enum(["automatic", "rejected"]) }),
      z.object({
        mode: z.literal("people"),
        quorum: z.number(),
        separateDuties: z.boolean(),
        ownerMayApprove: z.boolean(),
      }),
    ]),
  }),
  async read(call) {
    const { services, actor, input } = call;
    // The panel previews as one types, which is no time to wait, or pay, for a model.
    const offline = { ...services, extraction: { ...services.extraction, models: [] } };
    const { agent, ...request } = await assessOpeningRequest({ ...call, services: offline });
    const name = input.sessionId;
    const session =
      name === undefined
        ? null
        : await services.db.agentSession.findUnique({ where: { name_agentId: { name, agentId: agent.id } } });
    const inForce = await inheritedConstraints(services.db, session, request);
    const place = placeOf(input.workspace, agent);
    const { structured, lifts } = withLifts(request, { inForce, place, fromAgent: actor.role === "agent" });
    const model = await currentWorldModel(services, services.db);
    const carried = await carriedConstraints(
      { db: services.db, now: services.now(), worldModel: model },
      { ...request, id: newId(), agentId: agent.id },
    );
    return {
      rawInput: request.rawInput,
      structured: await withDefaultChecks(services.db, structured, { ...request, agent }),
      inherited: [...without(inForce, structured.constraints), ...carried],
      lifts,
      models: services.extraction.models.map((model) => model.name),
      requiredShape: requiredShape(model.document.plans.require_roles, structured.riskLevel),
      approval: approvalRule(model, structured.riskLevel),
    };
  },
});
