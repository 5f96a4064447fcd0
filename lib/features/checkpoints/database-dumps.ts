import type { StoreLimits } from "../../platform/checkpoints/checkpoints";
import type { Services } from "../services";
import type { Reach } from "./reach";
import type { Dumps, RecordedChange } from "./stored-checkpoint";

export function dumpDatabases(
  _s: Services,
  _w: string,
  _r: Reach,
  _l: StoreLimits,
): Promise<{ dumps: Dumps; faults: { name: string; cause: string }[] }> {
  return Promise.resolve({ dumps: [], faults: [] });
}

export function databaseChanges(
  _s: Services,
  _w: string,
  _d: Dumps,
  _l: StoreLimits,
): Promise<Omit<RecordedChange, "attributed">[]> {
  return Promise.resolve([]);
}
