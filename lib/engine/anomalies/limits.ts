/** `docs/limits.md` lists them. */
export const ANOMALY_LIMITS = {
  vocabularyTerms: 3000,
  curvePoints: 500,
  refusedTargets: 100,
  refusalMinutes: 60,
  seriesPerAgent: 2000,
  chartPoints: 500,
  repeatMinutes: 60,
  throttleSeconds: 2,
  throttleMinutes: 10,
  detectorSeconds: 5,
  detectorRestMinutes: 5,
  detectorActions: 50,
  detectorFindings: 20,
} as const;
