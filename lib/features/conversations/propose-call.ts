import { z } from "zod";
import { actionSchema } from "../../engine/action";
import { folderSchema, identifierSchema } from "../../engine/text";
import { Prisma, type Db } from "../../platform/database/client";
import { insertRows } from "../../platform/database/insert-rows";
import { queryIds } from "../../platform/database/raw-sql";
import type { Transaction } from "../../platform/writer/transaction";
import { CHECKPOINT_LIMITS } from "../checkpoints/limits";
import { examineAction } from "../decisions/examine-action";
import { decideOne } from "../decisions/propose-action";
import { findAction, viewAction } from "../decisions/read-actions";
import { findSite } from "../decisions/site";
import { readSituations } from "../decisions/situation";
import { verdictSchema, type Verdict } from "../decisions/verdict";
import { expectWaiter, HOLD_LIMITS } from "../decisions/waiters";
import { sessionIdSchema } from "../intents/assess-request";
import type { Services } from "../services";
import { command } from "../use-case/use-case";
import { conversationInput, fingerprintOf, type LatestIntent } from "./conversation";
import { findGoverningIntent, howItEnded } from "./governing-intent";
import { noteScheduled } from "./scheduled-prompts";

const callInput = conversationInput.extend({
  action: actionSchema,
  /** The workspace, should the conversation have none yet. */
  folder: folderSchema,
  /** The client's id for this attempt at the call. */
  callId: identifierSchema.optional(),
  /** The name under which the caller will wait, if the call is held. */
  waiter: identifierSchema.optional(),
  /** How long it will wait at most, so that approvers are not promised longer. */
  holdSeconds: z.number().min(0).optional(),
  /** The session id of the subagent that makes the call. Its own subagents can then name it as their session. */
  subagentId: sessionIdSchema.optional(),
  /** The call has this text sent later as a prompt, which must not then pass for a person's. */
  schedules: z.string().optional(),
});

async function findHeldTwin(db: Db, intent: LatestIntent, fingerprint: string): Promise<string | undefined> {
  const [id] = await queryIds(
    db,
    Prisma.sql`
    SELECT a."id" FROM "ToolCall" c JOIN "Action" a ON a."id" = c."actionId"
    WHERE c."agentSessionId" = ${intent.agentSessionId} AND c."fingerprint" = ${fingerprint}
      AND a."intentId" = ${intent.id} AND a."state" = 'held'`,
  );
  return id;
}

/** Never so short that a retry would find the approval expired. */
function patienceOf({ holdSeconds }: { holdSeconds?: number | undefined }): number | undefined {
  return holdSeconds === undefined
    ? undefined
    : Math.max(holdSeconds + HOLD_LIMITS.returnSeconds, HOLD_LIMITS.shortestApprovalSeconds);
}

async function isStopped(services: Services, tx: Transaction, intentId: string): Promise<boolean> {
  const { paused, halted } = (await readSituations(services, tx, [intentId]))(intentId);
  return paused || halted;
}

/** Judges a call under the conversation's intent. A repeat of a call that is held joins its approval. */
export const proposeCall = command({
  permission: "session:drive",
  input: callInput,
  output: verdictSchema.extend({
    /** The approval was open already. */
    joined: z.boolean(),
    approvalUrl: z.string().optional(),
  }),
  async prepare(call) {
    const { services, agents, input } = call;
    const intent = await findGoverningIntent(call);
    const examination = await examineAction(
      services,
      await findSite(services, agents, intent.id),
      input.action,
      false,
      undefined,
      CHECKPOINT_LIMITS.hookCheckpointSeconds,
    );
    return { intent, examination, fingerprint: fingerprintOf(services, input.action) };
  },
  async commit({ tx, prepared, ...call }): Promise<{ id: string; verdict?: Verdict; joined?: true }> {
    const { intent, examination, fingerprint } = prepared;
    const { callId = null, waiter, subagentId, schedules } = call.input;
    const { agentSessionId } = intent;
    const agentId = call.actor.id;
    if (!intent.byHooks) await tx.db.intent.updateMany({ where: { id: intent.id }, data: { byHooks: true } });
    if (subagentId !== undefined) {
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
        sessionId: intent.sessionName,
        text: schedules,
      });
    }
    const wait = async (actionId: string): Promise<void> => {
      if (waiter !== undefined) await expectWaiter(tx, { actionId, name: waiter }, HOLD_LIMITS.returnSeconds);
    };
    const twin = await findHeldTwin(tx.db, intent, fingerprint);
    if (twin !== undefined && !(await isStopped(call.services, tx, intent.id))) {
      await wait(twin);
      return { id: twin, joined: true };
    }

    const { id, verdict } = await decideOne(tx, {
      prepared: examination,
      maxWaitSeconds: patienceOf(call.input),
      ...call,
    });
    if (verdict.state === "denied") return { id, verdict };
    const isHeld = verdict.state === "held";
    // A held call belongs to no attempt until one claims its approval.
    const data = { actionId: id, agentSessionId, fingerprint, callId: isHeld ? null : callId };
    await insertRows(tx.db, "ToolCall", [data]);
    if (isHeld) await wait(id);
    return { id, verdict };
  },
  async respond(call, receipt) {
    const { services, agents } = call;
    const verdict =
      receipt.verdict ?? (await viewAction(call, await findAction(services.db, agents, receipt.id)));
    for (const reason of verdict.reasons.filter(({ rule }) => rule === "intent.ended")) {
      reason.message += ` ${await howItEnded(services.db, verdict.intentId)}`;
    }
    const approvalUrl = verdict.approvalId && `${services.publicUrl}/approvals/${verdict.approvalId}`;
    // A call that was held goes ahead only by claiming its approval, even if that has come this very moment.
    const isUnclaimed = !receipt.verdict && verdict.approvalId !== undefined && verdict.decision === "allow";
    return {
      joined: receipt.joined ?? false,
      approvalUrl,
      ...verdict,
      ...(isUnclaimed && { decision: "ask" as const }),
    };
  },
});
