import { AGENT_ROLES, roleOf, rolesSchema, type Power, type Roles } from "../../engine/plans/roles";
import type { RoleFacts } from "../../engine/policy/judgement";
import type { Db } from "../../platform/database/client";
import { readJson } from "../use-case/stored-json";

/** An intent's roles, as they bear on a verdict. */
export interface Cast {
  roles: Roles;
  /** Those of its agents that are paused or disabled. */
  stoppedIds: string[];
}

export const agentsIn = (roles: Roles): string[] => AGENT_ROLES.flatMap((role) => roles[role] ?? []);

export async function readCast(db: Db, stored: string): Promise<Cast> {
  const roles = readJson(rolesSchema, stored);
  const ids = { in: agentsIn(roles) };
  const paused = await db.pause.findMany({ where: { scope: ids } });
  const disabled = await db.agent.findMany({
    where: { id: ids, disabledAt: { not: null } },
    select: { id: true },
  });
  return { roles, stoppedIds: [...paused.map(({ scope }) => scope), ...disabled.map(({ id }) => id)] };
}

export function isStopped(cast: Cast | undefined, agentId: string | undefined): boolean {
  return cast !== undefined && agentId !== undefined && cast.stoppedIds.includes(agentId);
}

/** Roles bind agents. A person's action, or Remit's own, has none. */
export function roleFactsOf(
  cast: Cast | undefined,
  acting: {
    agentId?: string | undefined;
    power?: Power | undefined;
    step?: { owns: string[] } | undefined;
    handoff?: { readOnly?: true | undefined } | undefined;
  },
): RoleFacts | undefined {
  const { agentId, power, step, handoff } = acting;
  if (!cast || agentId === undefined) return undefined;
  return {
    name: roleOf(cast.roles, agentId) ?? "none",
    power,
    owns: step?.owns,
    confined: handoff?.readOnly,
  };
}
