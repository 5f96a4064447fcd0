import { z } from "zod";

export const RISK_LEVELS = ["low", "medium", "high", "critical"] as const;
export const riskLevelSchema = z.enum(RISK_LEVELS);
export type RiskLevel = z.infer<typeof riskLevelSchema>;

/** A level, and the sentences that explain it to a person. */
export interface RiskRating {
  level: RiskLevel;
  reasons: string[];
}

export function riskExceeds(level: RiskLevel, ceiling: RiskLevel): boolean {
  return RISK_LEVELS.indexOf(level) > RISK_LEVELS.indexOf(ceiling);
}

export function highestRisk(levels: Iterable<RiskLevel>): RiskLevel {
  let highest: RiskLevel = "low";
  for (const level of levels) if (riskExceeds(level, highest)) highest = level;
  return highest;
}
