import { LIMITS } from "@/lib/engine/limits";
import type { AgentView } from "@/lib/features/agents/agents";
import type { UserView } from "@/lib/features/identity/users";
import type { ChannelView } from "@/lib/features/notifications/channel-view";
import type { ShownStep } from "@/lib/features/plans/step-store";
import type { TeamView } from "@/lib/features/teams/teams";
import type { Page } from "@/lib/features/use-case/paging";
import { load } from "./call";

/** For lists to choose from or to approve, which must leave nothing out. */
async function loadAll<Item>(
  loadPage: (page: { limit: number; cursor?: string }) => Promise<Page<Item>>,
): Promise<Item[]> {
  const all: Item[] = [];
  let cursor: string | undefined;
  do {
    const { items, nextCursor } = await loadPage({ limit: LIMITS.pageSize, cursor });
    all.push(...items);
    cursor = nextCursor ?? undefined;
  } while (cursor);
  return all;
}

export function loadAgents(): Promise<AgentView[]> {
  return loadAll((page) => load("listAgents", page));
}

export function loadTeams(): Promise<TeamView[]> {
  return loadAll((page) => load("listTeams", page));
}

export function loadChannels(): Promise<ChannelView[]> {
  return loadAll((page) => load("listChannels", page));
}

/** As they were planned, without what has become of them. */
export async function loadPlanSteps(id: string): Promise<ShownStep[]> {
  const steps = await loadAll((page) => load("listPlanSteps", { id, ...page }));
  return steps.map((step) => ({ ...step, records: undefined, performed: undefined }));
}

export function loadPeople(): Promise<UserView[]> {
  return loadAll((page) => load("listUsers", page));
}
