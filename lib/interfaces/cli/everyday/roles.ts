import {
  AGENT_ROLES,
  fallsShort,
  SHAPE_WORDS,
  type AgentRole,
  type Roles,
} from "../../../engine/plans/roles";
import type { WorkView } from "../../../features/plans/work-view";
import { CommandError } from "../../../platform/errors";
import type { ApiCaller } from "../api-caller";
import { statusOf } from "../plans/describe-plan";
import { findAgentId } from "./agents";
import { field } from "./layout";
import type { Verb } from "./run-verb";

/** Each is an agent's name or id. */
export type RoleFlags = Partial<Record<AgentRole, string>>;

export const namesRoles = (flags: RoleFlags): boolean =>
  AGENT_ROLES.some((role) => flags[role] !== undefined);

export async function findRoles(api: ApiCaller, flags: RoleFlags): Promise<Roles> {
  const { architect, engineer, verifier, coordinator } = flags;
  if (architect === undefined || engineer === undefined || verifier === undefined)
    throw new CommandError("Roles take all of --architect, --engineer and --verifier.", 2);
  return {
    architect: await findAgentId(api, architect),
    engineer: await findAgentId(api, engineer),
    verifier: await findAgentId(api, verifier),
    coordinator: coordinator === undefined ? undefined : await findAgentId(api, coordinator),
  };
}

function adviceOn({ shape, suggestedShape, requiredShape }: WorkView): string[] {
  if (fallsShort(shape, requiredShape))
    return [`At its risk, the world model requires ${SHAPE_WORDS[requiredShape]}.`];
  return fallsShort(shape, suggestedShape) ? [`Its risk suggests ${SHAPE_WORDS[suggestedShape]}.`] : [];
}

export function describeWork(work: WorkView): string[] {
  const { stages, roles, plans, reflection } = work;
  return [
    ...field("Stage", stages.find(({ state }) => state === "current")?.stage),
    ...field("Roles", [...roles.map(({ role, agentName }) => `${role}: ${agentName}`), ...adviceOn(work)]),
    ...field(
      "Plans",
      plans.map((plan) => `${plan.id} ${statusOf(plan)}: ${plan.title}`),
    ),
    ...field("Reflection", reflection),
  ];
}

export const name: Verb<RoleFlags & { intent: string }> = async ({ api }, given) => {
  const work = await api("nameRoles", { id: given.intent, roles: await findRoles(api, given) });
  return { answer: work, lines: () => describeWork(work) };
};
