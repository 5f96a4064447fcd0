import { authorize, type Call } from "../use-case/use-case";

export interface VisibleAgents {
  /** The caller sees every agent's work, and not only their own agents'. */
  all: boolean;
  names: ReadonlyMap<string, string>;
  among: <Agent extends { id: string }>(agents: Agent[]) => Agent[];
}

/** Everyone reads the model, but not everyone the work of the agents that it governs. */
export async function visibleAgents({ services, actor }: Call<unknown>): Promise<VisibleAgents> {
  const where = authorize(actor, "intent:read");
  const rows = await services.db.agent.findMany({ where, select: { id: true, name: true } });
  const names = new Map(rows.map(({ id, name }) => [id, name]));
  return {
    all: Object.keys(where).length === 0,
    names,
    among: (agents) => agents.filter(({ id }) => names.has(id)),
  };
}
