import { RemitClientError } from "./client-error";
import type { Verdict } from "./types";

function explain({ decision, reasons }: Verdict): string {
  const deciding = reasons.filter((reason) => reason.decision === decision);
  const sentences = new Set([
    decision === "ask"
      ? "Remit held this action for a person, and nobody answered in time, so it was not performed."
      : "Remit denied this action, so it was not performed.",
    ...deciding.map(({ message }) => message),
    ...deciding.flatMap(({ suggestion }) => suggestion ?? []),
  ]);
  const rules = [...new Set(deciding.map(({ rule }) => rule))];
  return [...sentences, ...(rules.length > 0 ? [`[${rules.join(", ")}]`] : [])].join(" ");
}

/**
 * A guarded tool was not run: a rule or a person refused it (`denied`), or nobody answered (`unanswered`).
 * The message is written for the agent's model to read.
 */
export class ActionDeniedError extends RemitClientError {
  override readonly name: string = "ActionDeniedError";
  readonly verdict: Verdict;

  constructor(verdict: Verdict) {
    super(verdict.decision === "ask" ? "unanswered" : "denied", explain(verdict));
    this.verdict = verdict;
  }
}
