import { sha256 } from "../hashing";
import type { Survey } from "./checkpoints";
import type { PathChange } from "./entry";
import type { ObjectStore } from "./object-store";
import { Scanner } from "./scanner";
import { compareSnapshots } from "./snapshots";

/** For when the store is full. Undoing a change takes only the old content and the new hash, so nothing is written. */
export async function changesWithoutCopies(
  store: ObjectStore,
  dataDir: string,
  before: string,
  survey: Survey,
): Promise<PathChange[]> {
  const listings = new Map<string, Buffer>();
  function putListing(bytes: Uint8Array): string {
    const hash = sha256(bytes);
    listings.set(hash, Buffer.from(bytes));
    return hash;
  }
  const inMemory = { batch: () => ({ put: sha256, putListing, finish: () => undefined }) };
  // What has just filled the store must not also make the workspace count as too large.
  const limits = { ...survey.limits, budgetBytes: Infinity };
  const { id } = await new Scanner(inMemory, dataDir, survey.workspace).take({ ...survey, limits });
  return compareSnapshots({ get: (hash) => listings.get(hash) ?? store.get(hash) }, before, id).changes;
}
