import { posix } from "node:path";
import { isSameEntry } from "../../platform/checkpoints/entry";
import type { ActionRow, CheckpointRow } from "../../platform/database/client";
import type { Process } from "../../platform/workspace/processes";
import { findSite, type Site } from "../decisions/site";
import { readVerdictEvents } from "../decisions/verdict";
import { planOf } from "../rollback/stored-rollback";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";
import { databaseChanges } from "./database-dumps";
import { reachSchema, type Reach } from "./reach";
import { dumpsOf, type RecordedChange } from "./stored-checkpoint";
import { describeFault, storeLimits, withRoom } from "./take-checkpoint";

export type SeenChange = Omit<RecordedChange, "attributed">;

/** What differs from an action's checkpoint. `fault` completes "… because". */
export type Observation = { checkpoint: CheckpointRow; site: Site } & (
  { fault: string } | { reach: Reach; after: string; at: number; changes: SeenChange[]; processes: Process[] }
);

/** What a rollback did meanwhile is not the action's, or the next rollback would undo it. */
export async function withoutRollbacks(
  { db }: Services,
  { intentId, startsAt }: CheckpointRow,
  changes: SeenChange[],
): Promise<SeenChange[]> {
  if (changes.length === 0) return changes;
  const since = { OR: [{ finishedAt: null }, { finishedAt: { gte: new Date(Number(startsAt)) } }] };
  const rollbacks = await db.rollback.findMany({ where: { intentId, ...since } });
  const made = new Map(
    rollbacks.flatMap((row) => planOf(row)?.changes ?? []).map((step) => [step.path, step]),
  );
  return changes.filter(({ path, after }) => {
    const step = made.get(path);
    return !step || step.status === "conflict" || !isSameEntry(step.after, after);
  });
}

/** A command that the server runs leaves nothing behind. A person's own programs are told apart by their names. */
async function processesLeftBy(
  services: Services,
  action: ActionRow,
  checkpoint: CheckpointRow,
): Promise<Process[]> {
  if (action.state !== "allowed") return [];
  const { content } = (await readVerdictEvents(services.db, [action]))(action);
  const { command } = content.action.parameters;
  if (typeof command !== "string") return [];
  return services.localHost.processes.findStarted({
    folder: checkpoint.workspace,
    withinMs: services.now().getTime() - Number(checkpoint.startsAt),
    programs: command.split(/[\s;&|()<>"'`]+/).flatMap((word) => posix.basename(word) || []),
  });
}

/** Looks at the workspace again as an action's result arrives. Nothing if the action has no checkpoint. */
export async function observeChanges(
  services: Services,
  action: ActionRow,
): Promise<Observation | undefined> {
  const checkpoint = await services.db.checkpoint.findUnique({ where: { actionId: action.id } });
  if (!checkpoint || checkpoint.changes !== null) return undefined;
  const { before, workspace, intentId } = checkpoint;
  const site = await findSite(services, {}, intentId);
  if (before === null) return { checkpoint, site, fault: "its checkpoint has expired" };
  const reach = readJson(reachSchema, checkpoint.reach);
  try {
    const limits = await storeLimits(services);
    const { after, changes } = await withRoom(services, () =>
      services.localHost.checkpoints.changesSince(before, { workspace, named: reach.named, limits }),
    );
    const at = services.now().getTime();
    const databases = await databaseChanges(services, workspace, dumpsOf(checkpoint), limits);
    return {
      checkpoint,
      site,
      reach,
      after,
      at,
      changes: await withoutRollbacks(services, checkpoint, [...changes, ...databases]),
      processes: reach.wide ? await processesLeftBy(services, action, checkpoint) : [],
    };
  } catch (error) {
    // The result is still recorded. A rollback can offer these changes as it would those of an unreported action.
    return { checkpoint, site, fault: describeFault(error) };
  }
}
