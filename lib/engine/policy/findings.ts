import { highestRisk, type RiskLevel } from "../risk";
import { shorten } from "./describe-effect";
import type { Checks, Decision, Reason } from "./judgement";

const MAX_REASONS_PER_RULE = 3;
const MAX_REASONS = 20;
const MAX_MESSAGE_CHARS = 600;
const STRICTNESS: Record<Decision, number> = { allow: 0, ask: 1, deny: 2 };

/** What it means when a rule matches. */
export interface Outcome {
  rule: string;
  decision: Decision;
  fails: readonly (keyof Checks)[];
  /** It holds in shadow mode too. */
  alwaysEnforced?: boolean;
  /** The action is at least this risky. */
  risk?: RiskLevel;
}

export type Explanation = Pick<Reason, "message" | "suggestion">;

interface Tally {
  outcome: Outcome;
  explanations: Explanation[];
  untold: number;
}

/** Collects what the rules find. Everything but the choice of examples is independent of their order. */
export class Findings {
  decision: Decision = "allow";
  risk: RiskLevel = "low";
  reversible = true;
  alwaysEnforced = false;
  readonly checks: Checks = {
    goalAlignment: true,
    constraintCompliance: true,
    behavioralMatch: true,
    sideEffectsAcceptable: true,
    authorized: true,
  };
  readonly #tallies: Tally[] = [];

  /** `explain` runs only for the few matches that will be shown. */
  add(outcome: Outcome, explain: () => Explanation): void {
    if (STRICTNESS[outcome.decision] > STRICTNESS[this.decision]) this.decision = outcome.decision;
    if (outcome.alwaysEnforced) this.alwaysEnforced = true;
    for (const check of outcome.fails) this.checks[check] = false;
    if (outcome.risk) this.rate(outcome.risk, true);

    const tally = this.#tallyOf(outcome);
    if (tally.explanations.length >= MAX_REASONS_PER_RULE) {
      tally.untold++;
      return;
    }
    const explanation = explain();
    if (tally.explanations.every(({ message }) => message !== explanation.message)) {
      tally.explanations.push(explanation);
    }
  }

  rate(risk: RiskLevel, reversible: boolean): void {
    if (risk !== "low") this.risk = highestRisk([this.risk, risk]);
    this.reversible &&= reversible;
  }

  /** Strictest first. When there are too many, each rule keeps one before any keeps a second. */
  reasons(): Reason[] {
    if (this.#tallies.length === 0) return [];
    const tallies = this.#tallies
      .toSorted((a, b) => STRICTNESS[b.outcome.decision] - STRICTNESS[a.outcome.decision])
      .slice(0, MAX_REASONS);
    const share = Math.floor(MAX_REASONS / tallies.length);
    return tallies.flatMap((tally) => reasonsOf(tally, share));
  }

  #tallyOf(outcome: Outcome): Tally {
    const { rule, decision } = outcome;
    let tally = this.#tallies.find(
      (known) => known.outcome.rule === rule && known.outcome.decision === decision,
    );
    if (tally === undefined) this.#tallies.push((tally = { outcome, explanations: [], untold: 0 }));
    return tally;
  }
}

function reasonsOf({ outcome, explanations, untold }: Tally, share: number): Reason[] {
  const shown = explanations.slice(0, share);
  const more = untold + explanations.length - shown.length;
  return shown.map(({ message, suggestion }, index) => {
    const isCounted = more > 0 && index === shown.length - 1;
    const text = isCounted ? `${message.replace(/\.$/, "")} (and ${more} more like it).` : message;
    const reason: Reason = { rule: outcome.rule, message: bounded(text), decision: outcome.decision };
    if (suggestion !== undefined) reason.suggestion = bounded(suggestion);
    return reason;
  });
}

function bounded(text: string): string {
  return text.length > MAX_MESSAGE_CHARS ? shorten(text, MAX_MESSAGE_CHARS) : text;
}
