import type { FoldedReach } from "../../policy/matching/guarded-paths";
import type { Anchors } from "../../policy/matching/path-set";
import type { Reach } from "../../policy/matching/path-shape";

export type Plain = Readonly<Record<string, unknown>>;

export interface SeenEffect {
  /** Every field of the vocabulary's `EFFECT`. */
  fields: Plain;
  /** A file's own path, and the link that led to it. */
  names: readonly FoldedReach[];
  /** What is really touched, in its own case. */
  exact?: { reach: Reach; anchors: Anchors } | undefined;
  /** `touches` and `mayTouch` then hold only where all of `exact` lies within their pattern. */
  readNarrowly?: boolean;
}

/** What a condition is asked about. Conditions remember their work by its identity, so never change one. */
export interface Subject {
  action: Plain;
  effects: readonly SeenEffect[];
  intent: Plain;
  agent: Plain;
  /** Milliseconds since the epoch. */
  now: number;
  windows: () => readonly string[];
}
