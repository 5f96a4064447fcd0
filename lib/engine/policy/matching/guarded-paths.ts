import { OVERLAP, type Overlap } from "./overlap";
import { PathSet, type Anchors } from "./path-set";
import type { Reach } from "./path-shape";

/** A reach in lower case, with its anchors in lower case. */
export interface FoldedReach {
  reach: Reach;
  anchors: Anchors;
}

/**
 * Paths that a rule keeps agents away from. Case is ignored, because on macOS `.ENV` opens `.env`.
 * What gives leave is matched exactly instead, so that both kinds of mistake fall on the safe side.
 */
export class GuardedPaths {
  readonly #paths: PathSet;

  constructor(patterns: readonly string[]) {
    this.#paths = new PathSet(patterns.map((pattern) => pattern.toLowerCase()));
  }

  /** The surest overlap with any of a file's names. */
  overlap(names: readonly FoldedReach[]): Overlap {
    let best: Overlap = OVERLAP.none;
    for (const { reach, anchors } of names) {
      const found = this.#paths.overlap(reach, anchors);
      if (found > best) best = found;
    }
    return best;
  }

  touchedBy(names: readonly FoldedReach[]): boolean {
    return this.overlap(names) === OVERLAP.direct;
  }

  covers({ reach, anchors }: FoldedReach): boolean {
    return this.#paths.covers(reach, anchors);
  }
}
