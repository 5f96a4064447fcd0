import { LIMITS } from "../../../engine/limits";
import type { AgentView } from "../../../features/agents/agents";
import { RemitClientError } from "../../sdk/client-error";
import type { ApiCaller } from "../api-caller";
import { table, type PageFlags } from "./layout";
import type { Verb } from "./run-verb";

/** Names need not be unique. One that several working agents share is refused, never guessed at. */
export async function findAgentId(api: ApiCaller, nameOrId: string): Promise<string> {
  const named: AgentView[] = [];
  let cursor: string | undefined;
  do {
    const { items, nextCursor } = await api("listAgents", { limit: LIMITS.pageSize, cursor });
    if (items.some(({ id }) => id === nameOrId)) return nameOrId;
    named.push(...items.filter(({ name }) => name === nameOrId));
    cursor = nextCursor ?? undefined;
  } while (cursor !== undefined);

  const working = named.filter(({ disabled }) => !disabled);
  const ids = (working.length > 0 ? working : named).map(({ id }) => id);
  const [id] = ids;
  if (id === undefined) {
    throw new RemitClientError(
      "not_found",
      `There is no agent “${nameOrId}”; \`remit agents list\` has them.`,
    );
  }
  if (ids.length === 1) return id;
  const message = `${ids.length} agents are called “${nameOrId}”. Give one of their ids: ${ids.join(", ")}.`;
  throw new RemitClientError("invalid_input", message);
}

export const list: Verb<PageFlags> = async ({ api }, { limit, cursor }) => {
  const page = await api("listAgents", { limit, cursor });
  const columns: Record<string, (agent: AgentView) => string | undefined> = {
    ID: ({ id }) => id,
    NAME: ({ name }) => name,
    STATE: ({ disabled, paused }) => (disabled ? "disabled" : paused ? "paused" : "active"),
    MODE: ({ mode }) => mode,
    LOCATION: ({ location }) => location,
    OWNER: ({ ownerName }) => ownerName,
    ROOTS: ({ workspaces }) => workspaces.join(", "),
  };
  return { answer: page, lines: () => table(page, columns, "There are no agents.") };
};
