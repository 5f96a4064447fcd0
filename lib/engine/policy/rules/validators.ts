import type { Findings } from "../findings";
import type { Situation } from "../situation";

/** What custom validators found counts like any other finding, so it can only tighten. */
export function addValidatorReasons({ input }: Situation, findings: Findings): void {
  for (const { rule, decision, message, suggestion } of input.facts.validatorReasons ?? []) {
    const passes = decision === "allow";
    findings.add({ rule, decision, fails: passes ? [] : ["sideEffectsAcceptable"] }, () => ({
      message,
      suggestion: suggestion ?? (passes ? undefined : "Change the action so that it passes this check."),
    }));
  }
}
