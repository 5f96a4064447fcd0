import type { Effect } from "../../engine/effects/effect";
import { isWithin } from "../../engine/effects/paths";
import type { Survey } from "../../platform/checkpoints/checkpoints";
import type { Services } from "../services";
import type { SeenChange } from "./stored-checkpoint";

/** A file system's clock lags the real one by a few milliseconds. */
const CLOCK_LAG_MS = 15;

/**
 * Marks the files that are older than the checkpoint and yet new to it, where the action also removed something of
 * which there is no copy. After `mv data data-old` with `data` ignored, removing `data-old` would destroy the data.
 */
export async function markMovedIn(
  services: Services,
  action: { survey: Survey; startsAt: number; effects: readonly Effect[] },
  changes: SeenChange[],
): Promise<SeenChange[]> {
  const { survey, startsAt, effects } = action;
  const removedElsewhere = effects.some(
    (effect) =>
      effect.kind === "file" && effect.access === "delete" && !isWithin(effect.path, survey.workspace),
  );
  if (!removedElsewhere && !changes.some(({ before, after }) => before?.kind === "unkept" && after === null))
    return changes;

  const hadCopy = new Set(changes.map(({ before }) => before?.kind === "file" && before.hash));
  const arrivals = changes.filter(({ after }) =>
    after?.kind === "file" ? !hadCopy.has(after.hash) : after?.kind === "unkept",
  );
  const found = await services.localHost.checkpoints.inspect(
    survey,
    arrivals.map(({ path }) => path),
  );
  const older = new Set(
    arrivals.filter((_change, index) => (found[index]?.modifiedAt ?? Infinity) < startsAt - CLOCK_LAG_MS),
  );
  return changes.map((change) => (older.has(change) ? { ...change, movedIn: true } : change));
}
