import type { Findings } from "../findings";
import { thisWould, type Situation } from "../situation";

const SUGGESTIONS = {
  unresolved: "Write the target out, without variables or substitutions, or wait for a person to approve it.",
  unreadable: "Correct the command, or split it into shorter and simpler ones.",
} as const;

/** What cannot be worked out cannot be granted. A script that analysis cannot see into is ordinary development. */
export function checkUnknownEffects(situation: Situation, findings: Findings): void {
  for (const effect of situation.unknowns) {
    const { cause } = effect;
    if (cause === "opaque") continue;
    findings.rate("medium", false);
    findings.add({ rule: `effect.${cause}`, decision: "ask", fails: ["sideEffectsAcceptable"] }, () => ({
      message: `${thisWould(effect, situation)}, so Remit cannot tell whether it stays within the request.`,
      suggestion: SUGGESTIONS[cause],
    }));
  }
}
