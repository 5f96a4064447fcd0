import type { InvariantView } from "@/lib/features/world-model/invariant-view";

/** By id. The reader may not see every agent, and the others go by what the model calls them. */
export type AgentNames = ReadonlyMap<string, string>;

export function describeAudience(audience: InvariantView["appliesTo"], names: AgentNames): string {
  const { agents = [], teams = [], profiles = [] } = audience ?? {};
  const all = [
    ...agents.map((id) => names.get(id) ?? id),
    ...teams.map((name) => `team ${name}`),
    ...profiles.map((name) => `profile ${name}`),
  ];
  return all.join(", ") || "every agent";
}
