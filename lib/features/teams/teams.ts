import { z } from "zod";
import { roleSchema } from "../../engine/access/permissions";
import type { Db, Prisma } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { invalidField } from "../use-case/parse-input";
import type { AgentScope } from "../use-case/use-case";

export const teamViewSchema = z.object({
  id: z.string(),
  name: z.string(),
  escalateAfterSeconds: z.number(),
  members: z.array(z.object({ id: z.string(), name: z.string(), role: roleSchema, disabled: z.boolean() })),
  agentCount: z.number(),
  createdAt: z.string(),
});
export type TeamView = z.infer<typeof teamViewSchema>;

export const WITH_MEMBERS = {
  members: { include: { user: true }, orderBy: { userId: "asc" } },
  _count: { select: { agents: true, channels: true } },
} satisfies Prisma.TeamInclude;

export type FullTeam = Prisma.TeamGetPayload<{ include: typeof WITH_MEMBERS }>;

export function toTeamView(team: FullTeam): TeamView {
  return {
    id: team.id,
    name: team.name,
    escalateAfterSeconds: team.escalateAfterSeconds,
    members: team.members.map(({ user }) => ({
      id: user.id,
      name: user.name,
      role: roleSchema.parse(user.role),
      disabled: user.disabledAt !== null,
    })),
    agentCount: team._count.agents,
    createdAt: team.createdAt.toISOString(),
  };
}

/** Someone who sees only their own agents sees those agents' teams, and the teams that they are in. */
export function teamsWithin({ ownerId }: AgentScope): Prisma.TeamWhereInput {
  if (ownerId === undefined) return {};
  return { OR: [{ members: { some: { userId: ownerId } } }, { agents: { some: { ownerId } } }] };
}

export async function findTeam(db: Db, scope: AgentScope, id: string): Promise<FullTeam> {
  const team = await db.team.findFirst({ where: { id, ...teamsWithin(scope) }, include: WITH_MEMBERS });
  if (!team) throw notFound("team");
  return team;
}

export async function viewTeam(db: Db, scope: AgentScope, id: string): Promise<TeamView> {
  return toTeamView(await findTeam(db, scope, id));
}

export async function assertTeamExists(db: Db, teamId: string | null | undefined): Promise<void> {
  if (typeof teamId === "string" && (await db.team.count({ where: { id: teamId } })) === 0) {
    throw invalidField("teamId", "must be the id of a team");
  }
}
