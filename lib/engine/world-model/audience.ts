import type { Audience } from "./schema/parts";

/** As much as a rule can know of who acts. Offline, that is only the profile. */
export interface AgentIdentity {
  id?: string | undefined;
  name?: string | undefined;
  team?: string | undefined;
  ownerId?: string | undefined;
  location?: string | undefined;
  profile: string;
}

const lists = (names: readonly string[] | undefined, name: string | undefined): boolean =>
  name !== undefined && names !== undefined && names.includes(name);

/** An owner chooses an agent's name, so a name can bind an agent but never win it leave. */
export function includesAgent(
  audience: Audience | undefined,
  agent: AgentIdentity,
  purpose: "to_bind" | "to_grant",
): boolean {
  const { agents, teams, profiles } = audience ?? {};
  if (!agents && !teams && !profiles) return purpose === "to_bind";
  return (
    lists(agents, agent.id) ||
    (purpose === "to_bind" && lists(agents, agent.name)) ||
    lists(teams, agent.team) ||
    lists(profiles, agent.profile)
  );
}
