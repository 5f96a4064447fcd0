import type { Outcome } from "../findings";

/** Guardrails keep Remit itself out of an agent's reach. No grant, approval, mode or world model lifts one. */
export function guardrail(name: string): Outcome {
  return {
    rule: `guardrail.${name}`,
    decision: "deny",
    fails: ["sideEffectsAcceptable", "authorized"],
    alwaysEnforced: true,
    risk: "critical",
  };
}
