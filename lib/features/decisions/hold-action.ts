import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { closeApproval, toApproval, WITH_VOTES } from "../approvals/approval-store";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { handle } from "../use-case/job";
import { command } from "../use-case/use-case";
import { awaitVerdict, findAction } from "./read-actions";
import { refuseAction } from "./refuse-action";
import { verdictSchema } from "./verdict";
import { expectWaiter, findWaiting, HOLD_LIMITS, NOBODY_WAITS, WITHDRAW_ABANDONED } from "./waiters";

/** Several attempts at a tool call may wait on one approval, but it lets only one of them run. */
async function claimCall(services: Services, actionId: string, callId: string): Promise<void> {
  const isTaken = await services.writer.commit(async ({ db }) => {
    await db.toolCall.updateMany({ where: { actionId, callId: null }, data: { callId } });
    const call = await db.toolCall.findUnique({ where: { actionId } });
    return call
      ? call.callId !== callId
      : (await db.action.count({ where: { id: actionId, state: "finished" } })) > 0;
  });
  if (isTaken) {
    throw new RemitError(
      "wrong_state",
      "This call was approved once, and another attempt at it has gone ahead.",
    );
  }
}

/** A long poll by whoever will perform a held action. When the last of them has gone, its approval is withdrawn. */
export const holdAction = command({
  permission: "action:propose",
  input: z.object({
    id: identifierSchema,
    /** Any name, the same in each poll of one wait. */
    waiter: identifierSchema,
    seconds: z.number().min(0).max(HOLD_LIMITS.pollSeconds),
    /** The caller gives up after this poll. */
    last: z.boolean().default(false),
    /** For an action from `POST /sessions/:sessionId/calls`: the attempt that waits. By default, `waiter`. */
    callId: identifierSchema.optional(),
  }),
  output: verdictSchema,
  async commit({ tx, agents, input: { id, waiter, seconds } }) {
    const { state } = await findAction(tx.db, agents, id);
    if (state === "held")
      await expectWaiter(tx, { actionId: id, name: waiter }, seconds + HOLD_LIMITS.returnSeconds);
    return { id };
  },
  async respond(call, { id }) {
    const { services, input, signal } = call;
    const verdict = await awaitVerdict(call, id, { seconds: input.seconds, whileIn: ["held"] });
    if (verdict.state === "held" && (input.last || signal?.aborted)) {
      await services.writer.commit((tx) => expectWaiter(tx, { actionId: id, name: input.waiter }, 0));
    }
    if (verdict.decision === "allow" && verdict.approvalId !== undefined)
      await claimCall(services, id, input.callId ?? input.waiter);
    return verdict;
  },
});

export const withdrawAbandoned = handle(WITHDRAW_ABANDONED, (services, { actionId }) =>
  services.writer.commit(async (tx) => {
    const row = await tx.db.approval.findFirst({
      where: { actionId, status: "pending" },
      include: WITH_VOTES,
    });
    const retriesEnd = new Date(tx.now.getTime() - HOLD_LIMITS.retrySeconds * 1000);
    if (row && (await findWaiting({ db: tx.db, now: retriesEnd }, actionId)) !== "gone") return;
    await tx.db.waiter.deleteMany({ where: { actionId } });
    if (!row) return;
    await closeApproval(tx, toApproval(row), { status: "withdrawn", actorId: SYSTEM, reason: NOBODY_WAITS });
    await refuseAction(tx, actionId, SYSTEM, { rule: "approval.withdrawn", message: NOBODY_WAITS });
  }),
);
