import type { z } from "zod";
import { actionSchema } from "../../engine/action";
import { identifierSchema } from "../../engine/text";
import { command, type Call } from "../use-case/use-case";
import { conversationInput, findLatestIntent, fingerprintOf } from "./conversation";
import { callEndSchema, callResultInput, examineResult, finishCall, noSuchCall } from "./finish-call";

const reportInput = conversationInput.extend({
  ...callResultInput.shape,
  callId: identifierSchema.optional(),
  /** By which the call is found when the client gives calls no id. */
  action: actionSchema.optional(),
});

async function findCall({ services, actor, input }: Call<z.output<typeof reportInput>>): Promise<string> {
  const { db } = services;
  const { sessionId, callId, action } = input;
  const agentSessionId = (await findLatestIntent(db, actor.id, sessionId))?.agentSessionId;
  const keys = [
    callId === undefined ? undefined : { callId },
    action && { fingerprint: fingerprintOf(services, action) },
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
