import { z } from "zod";
import { actionSchema } from "../../engine/action";
import { folderSchema } from "../../engine/text";
import { CHECKPOINT_LIMITS } from "../checkpoints/limits";
import { examineAction } from "../decisions/examine-action";
import { findPacedSite } from "../decisions/site";
import { sessionIdSchema } from "../intents/assess-request";
import { findOverlap } from "../leases/find-overlap";
import { twinKeyOfHook } from "../mcp/twins";
import { claimHandoff, handoffClaimSchema } from "../roles/handoff-tie";
import { command } from "../use-case/use-case";
import { conversationInput, fingerprintOf } from "./conversation";
import { attemptInput, callVerdictSchema, decideCall, viewCall, type CallReceipt } from "./decide-call";
import { findGoverningIntent } from "./governing-intent";
import { noteScheduled } from "./scheduled-prompts";

const callInput = conversationInput.extend({
  action: actionSchema,
  /** The workspace, should the conversation have none yet. */
  folder: folderSchema,
  ...attemptInput.shape,
  /** The session id of the subagent that makes the call. Its own subagents can then name it as their session. */
  subagentId: sessionIdSchema.optional(),
  /** The call has this text sent later as a prompt, which must not then pass for a person's. */
  schedules: z.string().optional(),
  /** It is judged under this handoff's intent, and `sessionId` and `folder` then name no other. */
  handoff: handoffClaimSchema.optional(),
});

/** Judges a call under the conversation's intent. */
export const proposeCall = command({
  permission: "session:drive",
  input: callInput,
  output: callVerdictSchema,
  async prepare(call) {
    const { services, actor, agents, input } = call;
    const handed = input.handoff && (await claimHandoff(call, input.handoff));
    const intent = handed ? undefined : await findGoverningIntent(call);
    const site = await findPacedSite(services, agents, handed?.intentId ?? intent?.id ?? "");
    const examination = await examineAction(
      services,
      site,
      input.action,
      false,
      undefined,
      CHECKPOINT_LIMITS.hookCheckpointSeconds,
    );
    examination.handoff = handed?.tie;
    examination.overlap = await findOverlap(services, examination);
    return {
      intent,
      agentSessionId: site.agentSessionId,
      examination,
      fingerprint: fingerprintOf(services, input.action, input.handoff),
      twinKey: twinKeyOfHook(services, actor.id, input.action),
    };
  },
  async commit({ tx, prepared, ...call }): Promise<CallReceipt> {
    const { intent, agentSessionId } = prepared;
    const { subagentId, schedules } = call.input;
    const agentId = call.actor.id;
    if (intent?.byHooks === false)
      await tx.db.intent.updateMany({ where: { id: intent.id }, data: { byHooks: true } });
    if (intent && subagentId !== undefined) {
      const key = { agentId, name: subagentId };
      await tx.db.subagent.upsert({
        where: { agentId_name: key },
        create: { ...key, agentSessionId },
        update: {},
      });
    }
    if (schedules !== undefined) {
      await noteScheduled(call.services, tx, {
        agentId,
        sessionId: intent?.sessionName ?? call.input.sessionId,
        text: schedules,
      });
    }
    return decideCall(tx, call, prepared);
  },
  respond: viewCall,
});
