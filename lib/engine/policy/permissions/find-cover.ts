import { riskExceeds } from "../../risk";
import type { JudgeInput } from "../judge-input";
import type { CompiledPermission } from "./compile-permission";
import type { Need } from "./need";

/** From the most useful to the least. */
const STANDINGS = ["in_force", "requires_approval", "outside_hours", "expired"] as const;

export interface Cover {
  permission: CompiledPermission;
  standing: (typeof STANDINGS)[number];
}

/** An effect that names no environment is taken to be in the one that was granted. */
function meetsConditions({ source: { conditions } }: CompiledPermission, need: Need): boolean {
  if (conditions?.riskLevel !== undefined && riskExceeds(need.risk, conditions.riskLevel)) return false;
  if (conditions?.environment === undefined) return need.environment !== "production";
  return need.environment === undefined || need.environment === conditions.environment;
}

function standingOf(
  { source, expiresAt }: CompiledPermission,
  { facts, worldModel }: JudgeInput,
): Cover["standing"] {
  // A date that does not parse compares false, and so counts as expired.
  if (expiresAt !== Infinity && !(Date.parse(facts.now) < expiresAt)) return "expired";
  const keepsHours = source.conditions?.timeWindow === "business_hours";
  if (keepsHours && !worldModel.businessHours.includes(Date.parse(facts.now))) return "outside_hours";
  return source.conditions?.requiresApproval ? "requires_approval" : "in_force";
}

/** The most useful of the permissions that take in the need. Permissions add up: one in force is enough. */
export function findCover(
  need: Need,
  permissions: readonly CompiledPermission[],
  input: JudgeInput,
): Cover | undefined {
  let best: Cover | undefined;
  for (const permission of permissions) {
    if (!meetsConditions(permission, need) || !need.isMetBy(permission)) continue;
    const standing = standingOf(permission, input);
    if (standing === "in_force") return { permission, standing };
    if (!best || STANDINGS.indexOf(standing) < STANDINGS.indexOf(best.standing))
      best = { permission, standing };
  }
  return best;
}
