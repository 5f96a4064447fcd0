// What a hook's call and the MCP firewall's have in common, once each has found its intent.
import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { Prisma, type Db } from "../../platform/database/client";
import { insertRows } from "../../platform/database/insert-rows";
import { queryIds } from "../../platform/database/raw-sql";
import type { Transaction } from "../../platform/writer/transaction";
import type { Examination } from "../decisions/examine-action";
import { decideOne } from "../decisions/propose-action";
import { findAction, viewAction } from "../decisions/read-actions";
import { readSituations } from "../decisions/situation";
import { verdictSchema, type Verdict } from "../decisions/verdict";
import { expectWaiter, HOLD_LIMITS } from "../decisions/waiters";
import { callDigestOf, loopAhead } from "../loops/trails";
import type { Services } from "../services";
import type { Call } from "../use-case/use-case";
import { howItEnded } from "./governing-intent";

export const attemptInput = z.object({
  /** The client's id for this attempt at the call. */
  callId: identifierSchema.optional(),
  /** The name under which the caller will wait, if the call is held. */
  waiter: identifierSchema.optional(),
  /** How long it will wait at most, so that approvers are not promised longer. */
  holdSeconds: z.number().min(0).optional(),
  /** Tells apart the subagents of one session. */
  worker: identifierSchema.optional(),
});
type Attempt = z.output<typeof attemptInput>;

export const callVerdictSchema = verdictSchema.extend({
  /** The approval was open already. */
  joined: z.boolean(),
  approvalUrl: z.string().optional(),
});

export interface ExaminedCall {
  agentSessionId: string;
  examination: Examination;
  fingerprint: string;
  twinKey?: string | undefined;
}

export interface CallReceipt {
  id: string;
  verdict?: Verdict;
  joined?: true;
}

async function findHeldRepeat(db: Db, call: ExaminedCall): Promise<string | undefined> {
  const [id] = await queryIds(
    db,
    Prisma.sql`
    SELECT a."id" FROM "ToolCall" c JOIN "Action" a ON a."id" = c."actionId"
    WHERE c."agentSessionId" = ${call.agentSessionId} AND c."fingerprint" = ${call.fingerprint}
      AND a."intentId" = ${call.examination.site.intentId} AND a."state" = 'held'`,
  );
  return id;
}

/** Never so short that a retry would find the approval expired. */
function patienceOf({ holdSeconds }: Attempt): number | undefined {
  return holdSeconds === undefined
    ? undefined
    : Math.max(holdSeconds + HOLD_LIMITS.returnSeconds, HOLD_LIMITS.shortestApprovalSeconds);
}

async function isStopped(services: Services, tx: Transaction, intentId: string): Promise<boolean> {
  const { paused, halted } = (await readSituations(services, tx, [intentId]))(intentId);
  return paused || halted;
}

/** A repeat of a call that is held joins its approval. */
export async function decideCall(
  tx: Transaction,
  call: Call<Attempt>,
  examined: ExaminedCall,
): Promise<CallReceipt> {
  const { services, input } = call;
  const { agentSessionId, examination, fingerprint, twinKey = null } = examined;
  const { callId = null, waiter, worker } = input;
  const wait = async (actionId: string): Promise<void> => {
    if (waiter !== undefined) await expectWaiter(tx, { actionId, name: waiter }, HOLD_LIMITS.returnSeconds);
  };
  const held = await findHeldRepeat(tx.db, examined);
  if (held !== undefined && !(await isStopped(services, tx, examination.site.intentId))) {
    await wait(held);
    return { id: held, joined: true };
  }

  examination.loop = await loopAhead(services, tx, agentSessionId, callDigestOf(fingerprint, worker));
  const { id, verdict } = await decideOne(tx, {
    prepared: examination,
    maxWaitSeconds: patienceOf(input),
    ...call,
  });
  if (verdict.state === "denied") return { id, verdict };
  const isHeld = verdict.state === "held";
  // A held call belongs to no attempt until one claims its approval.
  const row = { actionId: id, agentSessionId, fingerprint, twinKey, callId: isHeld ? null : callId };
  await insertRows(tx.db, "ToolCall", [row]);
  if (isHeld) await wait(id);
  return { id, verdict };
}

export async function viewCall(
  call: Call<unknown>,
  receipt: CallReceipt,
): Promise<z.output<typeof callVerdictSchema>> {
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
}
