import type { Effect, Environment } from "../../effects/effect";
import type { RiskLevel } from "../../risk";
import type { CompiledPermission } from "./compile-permission";

/** The leave that one effect needs. */
export interface Need {
  effect: Effect;
  /** As rated when the profile does not cover it. */
  risk: RiskLevel;
  reversible: boolean;
  environment?: Environment | undefined;
  /** Whether the permission's resource, actions, scope and targets take in the effect. */
  isMetBy(permission: CompiledPermission): boolean;
  /** Set when no profile can cover it. */
  beyondProfile?: Exclusion | undefined;
}

export interface Exclusion {
  rule: string;
  /** Completes "This would …, ". */
  because: string;
  suggestion: string;
}
