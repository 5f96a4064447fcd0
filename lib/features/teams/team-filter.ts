import { identifierSchema } from "../../engine/text";
import type { Prisma } from "../../platform/database/client";

export const teamFilterSchema = identifierSchema
  .describe("A team's id; `none`; or `mine`, for the caller's teams and all that has escalated")
  .optional();

export function approvalsOfTeam(teamId: string | undefined, viewerId: string): Prisma.ApprovalWhereInput {
  if (teamId !== "mine") return { teamId: teamId === "none" ? null : teamId };
  return {
    OR: [
      { team: { members: { some: { userId: viewerId } } } },
      { agent: { ownerId: viewerId } },
      { escalatedAt: { not: null } },
    ],
  };
}
