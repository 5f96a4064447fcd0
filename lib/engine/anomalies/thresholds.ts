// `docs/anomalies.md` says how these were chosen. The charts draw them, so this must not reach zod.
export const DRIFT = {
  window: 10,
  silentBefore: 15,
  warnBelow: 0.35,
  haltBelow: 0.2,
  /** Actions in a row with low relevance, which takes twenty unrelated ones. */
  haltAfter: 14,
  /** Different ones among them. Working away at one newly found file is no reason to halt. */
  haltStrays: 5,
} as const;

/** Rounded down, so that one under a threshold never reads as that threshold. */
export const formatRelevance = (share: number): string => `${Math.floor(share * 100)}%`;

export const OUTLIERS = {
  baselineValues: 200,
  silentBelow: 30,
  flagAt: 3,
  notifyAt: 3.5,
  /** Under the spread of the logs, so that where all values are alike, an outlier is still about three times the median. */
  leastSpread: 0.35,
} as const;
