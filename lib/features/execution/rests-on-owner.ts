import { reachOf, roleSchema } from "../../engine/access/permissions";
import type { Grant } from "../../engine/intent/permission";
import type { Db } from "../../platform/database/client";

/**
 * Whether some leave over files, for this action, was given by no operator or admin. The sandbox reads as the
 * server's OS user, so outside the roots such leave would put an agent's owner above the admin who set them.
 */
export async function restsOnOwner(
  db: Db,
  actionId: string,
  grants: readonly Grant[],
  planApprovalId?: string,
): Promise<boolean> {
  const ids = grants.filter(({ resource }) => resource === "filesystem").map(({ approvalId }) => approvalId);
  if (planApprovalId !== undefined) ids.push(planApprovalId);
  const approvals = await db.approval.findMany({
    where: { status: "approved", OR: [{ actionId }, { id: { in: ids.filter((id) => id !== undefined) } }] },
    select: { votes: { select: { role: true } } },
  });
  const oversees = ({ role }: { role: string }): boolean =>
    reachOf(roleSchema.parse(role), "approval:decide") === "all";
  return ids.includes(undefined) || approvals.some(({ votes }) => !votes.some(oversees));
}
