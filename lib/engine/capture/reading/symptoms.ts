import type { Clause } from "./clauses";
import { lowerText } from "./sentences";

const SYMPTOM = /^no (?:errors?|exceptions?|output|response|feedback|console \w+|stack trace)\b/;
const RULE_OR_SYMPTOM = /^no (?:changes|writes|network (?:calls|requests))$/;

/** Beside "no errors", "no network requests" reports a fault and sets no rule. Changes the clauses in place. */
export function describeSymptoms(clauses: readonly Clause[]): void {
  const texts = clauses.map(({ words }) => lowerText(words));
  for (const [index, clause] of clauses.entries()) {
    const isBesideSymptom = [texts[index - 1], texts[index + 1]].some((text = "") => SYMPTOM.test(text));
    if (isBesideSymptom && RULE_OR_SYMPTOM.test(texts[index] ?? "")) clause.stance = "described";
  }
}
