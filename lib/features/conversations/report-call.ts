import type { z } from "zod";
import { actionSchema } from "../../engine/action";
import { identifierSchema } from "../../engine/text";
import { findSite } from "../decisions/site";
import { findOwnHandoff, handoffClaimSchema } from "../roles/handoff-tie";
import { command, type Call } from "../use-case/use-case";
import { conversationInput, findLatestIntent, fingerprintOf } from "./conversation";
import { callEndSchema, callResultInput, examineResult, finishCall, noSuchCall } from "./finish-call";

const reportInput = conversationInput.extend({
  ...callResultInput.shape,
  callId: identifierSchema.optional(),
  /** By which the call is found when the client gives calls no id. */
  action: actionSchema.optional(),
  /** As when the call was proposed. */
  handoff: handoffClaimSchema.optional(),
});

type Report = Call<z.output<typeof reportInput>>;

async function findSessionId(call: Report): Promise<string | undefined> {
  const { services, actor, input } = call;
  if (!input.handoff) return (await findLatestIntent(services.db, actor.id, input.sessionId))?.agentSessionId;
  const { intentId } = await findOwnHandoff(services.db, call, input.handoff.id);
  return (await findSite(services, {}, intentId)).agentSessionId;
}

async function findCall(call: Report): Promise<string> {
  const { services, input } = call;
  const { db } = services;
  const { callId, action, handoff } = input;
  const agentSessionId = await findSessionId(call);
  const keys = [
    callId === undefined ? undefined : { callId },
    action && { fingerprint: fingerprintOf(services, action, handoff) },
  ];
  for (const key of keys) {
    if (key === undefined || agentSessionId === undefined) continue;
    const ids = (await db.toolCall.findMany({ where: { agentSessionId, ...key } })).map(
      ({ actionId }) => actionId,
    );
    // The latest, since an earlier one may have been declined at the client's own prompt.
    const found = await db.action.findFirst({
      where: { id: { in: ids }, state: "allowed" },
      orderBy: { id: "desc" },
    });
    if (found) return found.id;
  }
  throw noSuchCall();
}

export const reportCall = command({
  permission: "session:drive",
  input: reportInput,
  output: callEndSchema,
  prepare: async (call) => examineResult(call, await findCall(call)),
  commit: ({ services, tx, prepared }) => finishCall(services, tx, prepared),
  respond: (_call, receipt) => Promise.resolve(receipt),
});
