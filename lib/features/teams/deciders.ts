import type { Db } from "../../platform/database/client";
import type { Approval } from "../approvals/approval-store";
import { activePeople, approversSoFar, standingAmong } from "../approvals/cast-vote";

export interface Deciders {
  /** The ids of all who may approve it now. */
  everyone: string[];
  /** Those of them in its team, which the agent's owner always counts as. Without a team, all of them. */
  inTeam: string[];
  approvalsNeeded: number;
}

/** It only narrows those who have the right already, so routing gives nobody a right and takes none. */
export async function findDeciders(db: Db, approval: Approval): Promise<Deciders> {
  const people = await activePeople(db);
  const everyone = people
    .filter((person) => standingAmong(people, person, approval).mayApprove)
    .map(({ id }) => id);
  const approvalsNeeded = approval.quorum - approversSoFar(people, approval).length;
  if (approval.teamId === null) return { everyone, inTeam: everyone, approvalsNeeded };

  const members = await db.teamMember.findMany({ where: { teamId: approval.teamId } });
  const team = new Set([approval.agent?.ownerId, ...members.map(({ userId }) => userId)]);
  return { everyone, inTeam: everyone.filter((id) => team.has(id)), approvalsNeeded };
}
