import { can, roleSchema } from "../../engine/access/permissions";
import { ratePermissions } from "../../engine/capture/rate-permissions";
import type { ApprovalRule } from "../../engine/world-model/approval-rule";
import type { Db } from "../../platform/database/client";
import type { RequestSubject } from "../approvals/subjects";
import { placeOf, type Intent } from "./intent-store";

/**
 * The agent's owner, if typing this request counts as their approval: the agent trusts prompts, the risk is
 * medium, and the owner could have approved it alone anyway.
 */
export async function ownerWhoseWordCounts(
  db: Db,
  { agent, workspace }: Intent,
  { structured, lifts }: RequestSubject,
  rule: ApprovalRule,
): Promise<string | undefined> {
  if (agent.trustPromptsAt === null || agent.ownerId === null || structured.riskLevel !== "medium")
    return undefined;
  if (rule.mode !== "people" || rule.quorum > 1 || rule.separateDuties || !rule.ownerMayApprove)
    return undefined;
  // A request for nothing more is medium only through the agent's record, which a person is meant to see.
  const asked = ratePermissions(structured.permissions, placeOf(workspace, agent)).level;
  if (asked === "low" && lifts.length === 0) return undefined;

  const owner = await db.user.findFirst({ where: { id: agent.ownerId, disabledAt: null } });
  return owner && can(roleSchema.parse(owner.role), "approval:decide") ? owner.id : undefined;
}
