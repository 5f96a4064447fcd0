import { SYSTEM } from "../use-case/actor";
import { handle } from "../use-case/job";
import { EXPIRE_APPROVAL, findApproval } from "./approval-store";
import { concludeApproval } from "./conclude-approval";

/** Unanswered means no. */
export const expireApproval = handle(EXPIRE_APPROVAL, (services, { approvalId }) =>
  services.writer.commit(async (tx) => {
    const approval = await findApproval(tx.db, {}, approvalId);
    if (approval.status !== "pending") return;
    await concludeApproval(services, tx, approval, { status: "expired", actorId: SYSTEM });
  }),
);
