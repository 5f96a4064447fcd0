import { z } from "zod";
import { constraintSchema } from "../../engine/intent/constraint";
import { structuredIntentSchema } from "../../engine/intent/structured-intent";
import { approvalRule } from "../../engine/world-model/approval-rule";
import { query } from "../use-case/use-case";
import { currentWorldModel } from "../world-model/current-world-model";
import { assessOpeningRequest, openingRequestInput } from "./assess-request";
import { constraintsOfSession, placeOf } from "./intent-store";
import { withLifts } from "./route-request";
import { without } from "./session-constraints";

/** What creating this intent would give. It stores nothing. */
export const previewIntent = query({
  permission: "intent:create",
  input: openingRequestInput,
  output: z.object({
    /** With secrets redacted, as it would be kept. */
    rawInput: z.string(),
    structured: structuredIntentSchema,
    /** The agent session's constraints that would apply as well. */
    inherited: z.array(constraintSchema),
    /** Those of them that this request would lift, once approved. */
    lifts: z.array(constraintSchema),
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
    const { agent, ...request } = await assessOpeningRequest(call);
    const name = input.sessionId;
    const session =
      name === undefined
        ? null
        : await services.db.agentSession.findUnique({ where: { name_agentId: { name, agentId: agent.id } } });
    const inForce = session ? constraintsOfSession(session) : [];
    const place = placeOf(input.workspace, agent);
    const { structured, lifts } = withLifts(request, { inForce, place, fromAgent: actor.role === "agent" });
    return {
      rawInput: request.rawInput,
      structured,
      inherited: without(inForce, structured.constraints),
      lifts,
      approval: approvalRule(await currentWorldModel(services, services.db), structured.riskLevel),
    };
  },
});
