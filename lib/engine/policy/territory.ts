import { LRUCache } from "lru-cache";
import { isWithin } from "../effects/paths";
import { UNKNOWN_HOME } from "../effects/unknown-home";
import type { JudgeInput } from "./judge-input";
import { covers } from "./matching/covers";
import { OVERLAP, overlap } from "./matching/overlap";
import type { Anchors } from "./matching/path-set";
import { literalReach, type Reach } from "./matching/path-shape";
import type { Zone } from "./permissions/compile-permission";

/** The folders that an agent's paths are measured from. */
export interface Territory extends Anchors {
  /** The same in lower case. */
  readonly folded: Anchors;
}

const territories = new LRUCache<string, Territory>({ max: 2048 });

function withoutTrailingSlash(path: string): string {
  return path.length > 1 && path.endsWith("/") ? path.slice(0, -1) : path;
}

/** The same object for the same folders, so that path sets can remember their work. */
export function territoryOf({ intent, agent }: JudgeInput): Territory {
  const workspace = withoutTrailingSlash(intent.workspace);
  const home = withoutTrailingSlash(agent.home ?? UNKNOWN_HOME);
  const key = `${workspace}\0${home}`;
  let territory = territories.get(key);
  if (territory === undefined) {
    territory = { workspace, home, folded: { workspace: workspace.toLowerCase(), home: home.toLowerCase() } };
    territories.set(key, territory);
  }
  return territory;
}

/** Whether the reach is in a temp folder, and clear of every workspace, home and project that lies there too. */
function isTemporary(reach: Reach, territory: Territory, { agent, facts, worldModel }: JudgeInput): boolean {
  const [folder] = worldModel.paths.temp.covering(reach, territory);
  if (folder === undefined) return false;
  const { workspace, home } = territory;
  const claimed = [
    workspace,
    home,
    ...(agent.roots ?? facts.execution?.roots ?? []),
    ...(facts.worktrees ?? []),
  ];
  return !claimed.some((path) => {
    const owned = literalReach(path);
    const isInside =
      covers(folder, owned) && (path === workspace || owned.segments.length > folder.segments.length);
    return isInside && overlap(owned, reach) > OVERLAP.possible;
  });
}

export function zoneOf(reach: Reach, territory: Territory, input: JudgeInput): Zone {
  if (isTemporary(reach, territory, input)) return "temp";
  if (isWithin(reach.base, territory.workspace)) return "workspace";
  if (input.worldModel.paths.plans.covers(reach, territory)) return "plans";
  return input.facts.worktrees?.some((worktree) => isWithin(reach.base, worktree)) ? "worktree" : "elsewhere";
}
