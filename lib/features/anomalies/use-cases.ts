import { getAnomaly, listAnomalies, listDetectors } from "./read-anomalies";
import { getRelevance, getSeries, listSeries } from "./read-metrics";
import { reviewAnomaly } from "./review-anomaly";

export const ANOMALY_USE_CASES = {
  listAnomalies,
  getAnomaly,
  reviewAnomaly,
  listDetectors,
  listSeries,
  getSeries,
  getRelevance,
} as const;
