import { z } from "zod";
import { hasEnded } from "../../engine/intent/lifecycle";
import type { Transaction } from "../../platform/writer/transaction";
import { endIntent, wrapUpIntent } from "../intents/end-intent";
import { findIntent, type Intent } from "../intents/intent-store";
import { forgetTrail } from "../loops/trails";
import { SYSTEM } from "../use-case/actor";
import { handle } from "../use-case/job";
import { command } from "../use-case/use-case";
import {
  COMPLETE_WHEN_SILENT,
  conversationInput,
  findOpenIntent,
  SILENCE_MINUTES,
  watchForSilence,
} from "./conversation";

/** Completes the conversation's intent or has its checks run, unless it is halted: that is for a person to close. */
export const endConversation = command({
  permission: "session:drive",
  input: conversationInput,
  output: z.object({ intentId: z.string().optional() }),
  async commit({ tx, actor, input }) {
    const intent = await findOpenIntent(tx.db, actor.id, input.sessionId);
    if (!intent || intent.session.haltedAt) return { id: "" };
    await wrapUpIntent(tx, intent, { actorId: actor.id, reason: "The conversation ended." });
    return { id: intent.id };
  },
  respond: (_call, { id }) => Promise.resolve({ intentId: id || undefined }),
});

/** Subagents, and calls that never got a result, are of no more use once the whole session has been silent for so long. */
async function forgetCalls(tx: Transaction, { id, agentId, agentSessionId }: Intent): Promise<void> {
  if ((await tx.db.intent.count({ where: { agentSessionId, id: { gt: id } } })) > 0) return;
  await tx.db.toolCall.deleteMany({ where: { agentSessionId } });
  await forgetTrail(tx, agentSessionId);
  await tx.db.subagent.deleteMany({ where: { agentId, agentSessionId } });
}

export const completeWhenSilent = handle(COMPLETE_WHEN_SILENT, (services, { intentId }) =>
  services.writer.commit(async (tx) => {
    const intent = await findIntent(tx.db, {}, intentId);
    const last = await tx.db.event.findFirstOrThrow({ where: { intentId }, orderBy: { seq: "desc" } });
    const lastHeard = new Date(last.time);
    if (tx.now.getTime() - lastHeard.getTime() < SILENCE_MINUTES * 60_000)
      return watchForSilence(tx, intentId, lastHeard);

    if (!hasEnded(intent.status)) {
      const waitsForPerson = (await tx.db.approval.count({ where: { intentId, status: "pending" } })) > 0;
      if (waitsForPerson || intent.session.haltedAt) return watchForSilence(tx, intentId, tx.now);
      const reason = `The conversation was silent for ${SILENCE_MINUTES} minutes.`;
      if (last.type === "verification.finished") {
        // Nobody came back to mend what failed, and running the checks again would find the same.
        const lapse = { actorId: SYSTEM, reason: `Its checks did not pass. ${reason}` };
        await endIntent(tx, intent, { to: "rejected", endReason: "expired", ...lapse });
      } else {
        await wrapUpIntent(tx, intent, { actorId: SYSTEM, reason });
        if (intent.status === "verifying") return watchForSilence(tx, intentId, tx.now);
      }
    }
    await forgetCalls(tx, intent);
  }),
);
