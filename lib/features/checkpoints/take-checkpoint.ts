import { LRUCache } from "lru-cache";
import type { Action } from "../../engine/action";
import { describeUnkept } from "../../engine/describe-unkept";
import type { Effect, Place } from "../../engine/effects/effect";
import { isWithin } from "../../engine/effects/paths";
import { shorten } from "../../engine/policy/describe-effect";
import type { Facts } from "../../engine/policy/judgement";
import { BUDGET_SPENT, type Snapshot, type StoreLimits } from "../../platform/checkpoints/checkpoints";
import { codeOf, messageOf } from "../../platform/errors";
import type { Services } from "../services";
import { latestKnownWorldModel } from "../world-model/current-world-model";
import { dumpDatabases } from "./database-dumps";
import { makeRoom } from "./expire-checkpoints";
import { CHECKPOINT_LIMITS } from "./limits";
import { coveredBy, ownedIn, reachOf, type Reach } from "./reach";
import type { Dumps } from "./stored-checkpoint";

const GAPS_TOLD = 5;
const WARM_MS = 3_600_000;

/** What the verdict needs to know, and unless it has a `fault`, what is put on record if the action goes ahead. */
export interface Checkpointing {
  facts: NonNullable<Facts["checkpoint"]>;
  taken?: { reach: Reach; snapshot: string; dumps: Dumps; at: number };
}

export async function storeLimits(services: Services): Promise<StoreLimits> {
  const { budgetBytes, fileBytes, workspaceFiles } = (await latestKnownWorldModel(services)).checkpoints;
  return { budgetBytes, fileBytes, workspaceFiles };
}

/** Tries again once the oldest checkpoints of ended intents have made room. */
export async function withRoom<Result>(services: Services, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (codeOf(error) !== BUDGET_SPENT) throw error;
    await makeRoom(services);
    return work();
  }
}

/** Completes "… because". */
export function describeFault(error: unknown): string {
  const code = codeOf(error);
  if (code === "SQLITE_FULL" || code === "ENOSPC") return "the disk that holds Remit's data is full";
  if (code === BUDGET_SPENT) return `${messageOf(error)}, and no ended intent has any left to give up`;
  if (code?.startsWith("SQLITE_")) return `the store cannot be written (${messageOf(error)})`;
  return shorten(messageOf(error).replace(/\.$/, ""), 300);
}

function gapsIn({ unkept, namedOnly }: Snapshot, reach: Reach): string[] {
  const gaps = unkept
    .slice(0, GAPS_TOLD)
    .map(({ path, cause }) => `${shorten(path)} (${describeUnkept(cause)})`);
  return namedOnly && reach.wide
    ? [...gaps, "anything that the action does not name (the workspace is too large)"]
    : gaps;
}

async function take(services: Services, workspace: string, reach: Reach): Promise<Checkpointing> {
  const survey = { workspace, named: coveredBy(reach), limits: await storeLimits(services) };
  const { dumps, faults } = await dumpDatabases(services, workspace, reach, survey.limits);
  // A script may well have nothing to do with a database that is down, and may be what starts it.
  const [fault] = faults;
  if (fault && reach.database)
    return { facts: { fault: `the database ${fault.name} could not be dumped: ${fault.cause}` } };

  const snapshot = await services.localHost.checkpoints.take(survey);
  const gaps = [
    ...gapsIn(snapshot, reach),
    ...faults.map(({ name, cause }) => `the database ${name} (${cause})`),
  ];
  return {
    facts: gaps.length > 0 ? { gaps } : {},
    taken: { reach, snapshot: snapshot.id, dumps, at: services.now().getTime() },
  };
}

interface Subject {
  site: Place;
  action: Action;
  effects: readonly Effect[];
  step?: { owns: readonly string[] } | undefined;
}

/** For a local agent's action. Nothing if it only reads, unless `regardless`. A failure is a fact for the verdict, never a rejection. */
export async function takeCheckpoint(
  services: Services,
  { site, action, effects, step }: Subject,
  seconds: number = CHECKPOINT_LIMITS.checkpointSeconds,
  regardless = false,
): Promise<Checkpointing | undefined> {
  const reach = reachOf(action, effects, site.workspace, regardless);
  if (!reach) return undefined;
  if (reach.wide && step) reach.owned = ownedIn(site.workspace, step.owns);
  let timer: NodeJS.Timeout | undefined;
  // The work goes on, so that a later attempt finds most of it done.
  const late = new Promise<Checkpointing>((resolve) => {
    const fault = `copying the workspace has taken over ${seconds} s and is still under way`;
    timer = setTimeout(() => resolve({ facts: { fault } }), seconds * 1000);
  });
  const taking = withRoom(services, () => take(services, site.workspace, reach));
  const failed = (error: unknown): Checkpointing => ({ facts: { fault: describeFault(error) } });
  return Promise.race([taking.catch(failed), late]).finally(() => clearTimeout(timer));
}

const warmed = new WeakMap<Services, LRUCache<string, true>>();

/**
 * Begins to copy a workspace in the background. A first checkpoint can take longer than a hook may wait, while a
 * model takes seconds to make its first change. A whole home folder is copied only once an action needs that.
 */
export function warmUp(services: Services, { workspace, home }: Place): void {
  const lately = warmed.get(services) ?? new LRUCache({ max: 1000, ttl: WARM_MS });
  warmed.set(services, lately);
  if (lately.has(workspace) || (home !== undefined && isWithin(home, workspace))) return;
  lately.set(workspace, true);
  storeLimits(services)
    .then((limits) => services.localHost.checkpoints.take({ workspace, named: [], limits }))
    // The action that needs the checkpoint is told of any fault.
    .catch(() => undefined);
}
