import { can, type Role } from "./access/permissions";
import { ratePermissions } from "./capture/rate-permissions";
import type { Place } from "./effects/effect";
import type { StructuredIntent } from "./intent/structured-intent";
import { riskExceeds, type RiskLevel } from "./risk";

/** The defaults of the world model's `policies.risk`. */
export const VIOLATION_DAYS = 30;
export const REPEATED_VIOLATIONS = 3;

export interface Background {
  /** Of the person who sent the request, or else of the agent's owner. */
  requesterRole: Role | undefined;
  /** The agent's intents that ended `violated` in the last `violationDays`. Asks and denials are not counted. */
  violations: number;
  violationDays?: number;
  /** From this many on, even everyday work waits for a person. */
  repeatedViolations?: number;
}

function reasonsToRaise(level: RiskLevel, background: Background): string[] {
  const {
    requesterRole,
    violations,
    violationDays = VIOLATION_DAYS,
    repeatedViolations = REPEATED_VIOLATIONS,
  } = background;
  const reasons: string[] = [];
  if (level === "medium" && requesterRole && !can(requesterRole, "approval:decide")) {
    reasons.push(`Its requester's role, ${requesterRole}, could not grant this.`);
  }
  if (level === "medium" ? violations > 0 : level === "low" && violations >= repeatedViolations) {
    const intents = violations === 1 ? "an intent" : `${violations} intents`;
    reasons.push(`The agent went beyond ${intents} in the last ${violationDays} days.`);
  }
  return reasons;
}

/**
 * Raises the risk one level above what is asked for, by who asks and by the agent's record, and never to
 * critical. Weighing twice gives the same as weighing once.
 */
export function weighRisk(
  structured: StructuredIntent,
  background: Background,
  place: Place,
): StructuredIntent {
  const asked = ratePermissions(structured.permissions, place).level;
  const reasons = reasonsToRaise(asked, background);
  const riskLevel = asked === "low" ? "medium" : "high";
  if (reasons.length === 0 || !riskExceeds(riskLevel, structured.riskLevel)) return structured;
  return { ...structured, riskLevel, riskReasons: [...reasons, ...structured.riskReasons] };
}
