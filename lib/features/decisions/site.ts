import { LRUCache } from "lru-cache";
import type { Place } from "../../engine/effects/effect";
import { codeOf, notFound } from "../../platform/errors";
import { hostOf, realFolders } from "../agents/agents";
import { findIntent, findSharedIntent } from "../intents/intent-store";
import type { Services } from "../services";
import type { AgentScope } from "../use-case/use-case";

/** Where an intent's actions happen. None of it ever changes, so it is cached without invalidation. */
export interface Site extends Place {
  intentId: string;
  agentId: string;
  agentSessionId: string;
  location: string;
}

const sites = new LRUCache<string, Site>({ max: 20_000 });

export async function findSite(services: Services, scope: AgentScope, idOrRef: string): Promise<Site> {
  // Ownership can change, so only an agent's own scope is checked against the cache.
  const known = scope.ownerId === undefined ? sites.get(idOrRef) : undefined;
  if (known) {
    if (scope.id !== undefined && scope.id !== known.agentId) throw notFound("intent");
    return known;
  }
  const { id, agent, agentSessionId, realWorkspace } = await findIntent(services.db, scope, idOrRef);
  const [home] = await realFolders(hostOf(services, agent), agent.home === null ? [] : [agent.home]);
  const site = {
    intentId: id,
    agentId: agent.id,
    agentSessionId,
    location: agent.location,
    workspace: realWorkspace,
    home,
  };
  sites.set(id, site);
  return site;
}

/** For an action that an agent proposes, under its own intent or in a role. It waits here while the session is throttled. */
export async function findPacedSite(services: Services, scope: AgentScope, idOrRef: string): Promise<Site> {
  const site = await findSite(services, scope, idOrRef).catch(async (error: unknown) => {
    if (codeOf(error) !== "not_found") throw error;
    return findSite(services, {}, (await findSharedIntent(services.db, scope, idOrRef)).id);
  });
  await services.watcher.restraints.pace(site.agentSessionId);
  return site;
}
