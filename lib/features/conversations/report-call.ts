import { z } from "zod";
import { actionSchema } from "../../engine/action";
import { identifierSchema } from "../../engine/text";
import type { ActionRow } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { observeChanges } from "../checkpoints/observe-changes";
import { recordChanges } from "../checkpoints/record-changes";
import { recordResult } from "../execution/record-result";
import { cleanReport, resultInput } from "../execution/report-result";
import { command, type Call } from "../use-case/use-case";
import { conversationInput, findLatestIntent, fingerprintOf } from "./conversation";

const reportInput = conversationInput.extend({
  ...resultInput.shape,
  callId: identifierSchema.optional(),
  /** By which the call is found when the client gives calls no id. */
  action: actionSchema.optional(),
});

const noSuchCall = (): Error => notFound("allowed call that lacks its result");

async function findCall({ services, actor, input }: Call<z.output<typeof reportInput>>): Promise<ActionRow> {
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
    if (found) return found;
  }
  throw noSuchCall();
}

export const reportCall = command({
  permission: "session:drive",
  input: reportInput,
  output: z.object({ id: z.string() }),
  async prepare(call) {
    const action = await findCall(call);
    const observation = await observeChanges(call.services, action);
    return { action, observation, outcome: await cleanReport(call.services, action, call.input) };
  },
  async commit({ services, tx, actor, prepared: { action, outcome, observation } }) {
    if (!(await recordResult(tx, action, { outcome, from: "allowed", actorId: actor.id })))
      throw noSuchCall();
    await recordChanges(services, tx, observation);
    await tx.db.toolCall.deleteMany({ where: { actionId: action.id } });
    return { id: action.id };
  },
  respond: (_call, { id }) => Promise.resolve({ id }),
});
