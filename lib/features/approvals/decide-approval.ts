import { z } from "zod";
import { identifierSchema, reasonSchema } from "../../engine/text";
import { examineAgain } from "../decisions/sealed-action";
import { narrowingSchema } from "../intents/narrow-request";
import { COPY_LIMITS } from "../sandbox/limits";
import { invalidField } from "../use-case/parse-input";
import { command } from "../use-case/use-case";
import { prepareOrDrop } from "../world-model/changes/enact-change";
import { findApproval } from "./approval-store";
import { approvalViewSchema, respondWithApproval } from "./approval-view";
import { castVote, standingFor } from "./cast-vote";
import { grantableBy, grantForIntent } from "./grant-for-intent";

const voteInput = z.object({
  id: identifierSchema,
  reason: reasonSchema.optional(),
  /** When given, the vote is refused if the subject is no longer the one that was shown. */
  subjectHash: identifierSchema.optional(),
});

export const approvalInput = voteInput.extend({
  narrow: narrowingSchema.optional(),
  /** Lets the requester of a high risk approve it, with a reason and for an hour. */
  emergency: z.boolean().optional(),
});

export const approve = command({
  permission: "approval:vote",
  input: approvalInput.extend({
    /** For a held action: also grants the rest of its intent what the approval lists as `grantable`. */
    forIntent: z.boolean().optional(),
    /** For a sandbox run: applies only the changes at these indexes. */
    changes: z.array(z.int().min(0)).min(1, "must name a change").max(COPY_LIMITS.reviewedChanges).optional(),
  }),
  output: approvalViewSchema,
  async prepare({ services, actor, agents, input }) {
    const approval = await findApproval(services.db, agents, input.id);
    const { actionId, subject, status } = approval;
    if (status !== "pending" || !(await standingFor(services.db, actor, approval)).mayReject) return {};
    if (subject.kind === "world_model") return { enactment: await prepareOrDrop(services, subject.changeId) };
    return { examination: actionId === null ? undefined : await examineAgain(services, actionId) };
  },
  async commit({ services, tx, actor, agents, input, prepared }) {
    const approval = await findApproval(tx.db, agents, input.id);
    const permissions = input.forIntent ? grantableBy(approval) : undefined;
    if (input.forIntent && !permissions)
      throw invalidField("forIntent", "applies only to a held action that lists what is grantable");
    await castVote(services, tx, approval, { ...input, ...prepared, actor, decision: "approve" });
    if (permissions) await grantForIntent(services, tx, approval, { permissions, actorId: actor.id });
    return { id: approval.id };
  },
  respond: respondWithApproval,
});

/** The agent reads the reason. */
export const reject = command({
  permission: "approval:vote",
  input: voteInput,
  output: approvalViewSchema,
  async commit({ services, tx, actor, agents, input }) {
    const approval = await findApproval(tx.db, agents, input.id);
    await castVote(services, tx, approval, { ...input, actor, decision: "reject" });
    return { id: approval.id };
  },
  respond: respondWithApproval,
});
