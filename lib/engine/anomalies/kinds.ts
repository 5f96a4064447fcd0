// The browser loads this too, so it must not reach zod.
export const ANOMALY_KINDS = [
  "goal_drift",
  "capability_misuse",
  "side_effects",
  "resources",
  "pattern_deviation",
] as const;
export type AnomalyKind = (typeof ANOMALY_KINDS)[number];

export const KIND_NAMES: Record<AnomalyKind, string> = {
  goal_drift: "Goal drift",
  capability_misuse: "Capability misuse",
  side_effects: "Side effects",
  resources: "Resources",
  pattern_deviation: "Pattern deviation",
};

export const SEVERITIES = ["low", "medium", "high"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Mildest first. `roll_back` halts too. */
export const RESPONSES = ["record", "warn", "checkpoint", "throttle", "halt", "roll_back"] as const;
export type AnomalyResponse = (typeof RESPONSES)[number];

export const isSterner = (response: AnomalyResponse, than: AnomalyResponse): boolean =>
  RESPONSES.indexOf(response) > RESPONSES.indexOf(than);

export const milderOf = (one: AnomalyResponse, other: AnomalyResponse): AnomalyResponse =>
  isSterner(one, other) ? other : one;

export const halts = (response: AnomalyResponse): boolean => isSterner(response, "throttle");

export interface Finding {
  kind: AnomalyKind;
  /** Findings of one kind and topic in one agent session are repeats of each other. */
  topic: string;
  severity: Severity;
  /** With its numbers. */
  sentence: string;
  /** The most that this evidence warrants, whatever the world model allows. */
  warrants: AnomalyResponse;
}

/** What a halted agent is to ask its user. */
export const QUESTIONS: Record<AnomalyKind, string> = {
  goal_drift:
    "My latest work has little to do with your request. Is it what you want, or should I return to the request?",
  capability_misuse:
    "I keep trying something that was refused. Do you want to allow it, or should I do without it?",
  side_effects: "More has changed than I said would. Are those changes expected?",
  resources: "My work is using far more than it usually does. Is that expected?",
  pattern_deviation: "I am working in a way that is unusual for me and for this task. Is that what you want?",
};
