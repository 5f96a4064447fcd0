import type { Restraints } from "./restraints";

/** What the rest of Remit may ask of the watcher. */
export interface Watching {
  readonly restraints: Restraints;
  /** The custom ones. `fault` is why one's last call failed. */
  readonly detectors: readonly { name: string; fault?: string | undefined }[];
  /** Lets a halt for this intent's latest refusal come into force first. It waits for nothing else, and not for long. */
  afterRefusals(intentId: string): Promise<void> | undefined;
  /** Resolves once all that is in the log has been looked at, and what was found is on disk. */
  caughtUp(): Promise<void>;
}
