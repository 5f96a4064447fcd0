import { z } from "zod";
import { secondsToEscalation } from "../../engine/access/routing";
import type { Transaction } from "../../platform/writer/transaction";
import type { Subject } from "../approvals/subjects";
import { enqueue, type JobKind } from "../use-case/job";

const payload = z.object({ approvalId: z.string() });

export const ROUTE_APPROVAL: JobKind<{ approvalId: string }> = { name: "route-approval", payload };
export const ESCALATE_APPROVAL: JobKind<{ approvalId: string }> = { name: "escalate-approval", payload };

/**
 * Gives the team that a new approval goes to. This is on the decision path, so whom to tell is left to a job,
 * and without a team or a channel there is not even that.
 */
export async function startRouting(
  tx: Transaction,
  approval: { approvalId: string; kind: Subject["kind"]; agentId: string | undefined; expiresAt: Date },
): Promise<string | undefined> {
  const { approvalId, kind, agentId, expiresAt } = approval;
  if (kind === "agent" || kind === "world_model" || agentId === undefined) {
    // These go straight to admins or managers, above whom there is nobody to escalate to.
    enqueue(tx, ROUTE_APPROVAL, { approvalId });
    return undefined;
  }
  const team = await tx.db.team.findFirst({
    where: { agents: { some: { id: agentId } } },
    select: { id: true, escalateAfterSeconds: true },
  });
  if (team ?? (await tx.db.channel.findFirst({ select: { id: true } })))
    enqueue(tx, ROUTE_APPROVAL, { approvalId });
  const now = tx.now.getTime();
  const seconds = secondsToEscalation(team?.escalateAfterSeconds, (expiresAt.getTime() - now) / 1000);
  enqueue(tx, ESCALATE_APPROVAL, { approvalId }, new Date(now + seconds * 1000));
  return team?.id;
}
