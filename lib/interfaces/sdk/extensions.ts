// For the module that REMIT_VALIDATORS names. Its default export is a list of validators and detectors.
import type { Action, Decision, Effect, RiskLevel } from "./types";

export interface IntentSummary {
  id: string;
  ref: string;
  agentId: string;
  workspace: string;
  /** The opening request, with secrets redacted. */
  rawInput: string;
  status: string;
  structured: { what: string; why: string; scope: string[]; deliverables: string[]; riskLevel: RiskLevel };
}

/** `valid: false` denies. To have a person decide, answer with a `decision`. */
export type ValidationResult =
  | { valid: boolean; reason?: string; suggestions?: string[]; checks?: Record<string, boolean> }
  | { decision: Decision; message?: string };

export interface CustomValidator {
  /** The verdict's rule is `validator.` and this. */
  name?: string;
  validate(
    action: Action & { effects: Effect[] },
    intent: IntentSummary,
  ): Promise<ValidationResult | undefined> | ValidationResult | undefined;
}

export interface ExecutedAction {
  id: string;
  time: string;
  /** As the log keeps it: redacted, and without a file's content. */
  action: { type: string; parameters: Record<string, unknown> };
  effects: Effect[];
  decision: Decision;
  rules: string[];
  result?: { ok: boolean; exitCode?: number; seconds: number; outputChars?: number };
  /** Of a command that the server ran in its sandbox. */
  usage?: { cpuSeconds?: number; peakMemoryBytes?: number };
  changedPaths?: number;
}

export interface ExecutionContext {
  intent: IntentSummary;
  agent: { id: string; name: string };
  /** The latest 50, oldest first. */
  actions: ExecutedAction[];
}

export interface Anomaly {
  type: "goal_drift" | "capability_misuse" | "side_effects" | "resources" | "pattern_deviation";
  severity: "low" | "medium" | "high";
  /** One sentence of at most 500 characters, with its numbers. */
  message: string;
  /** One of those that it was shown. By default, the last. */
  actionId?: string;
}

export interface AnomalyDetector {
  /** The world model's `anomalies.custom` gives its response by this. */
  name?: string;
  detect(execution: ExecutionContext): Promise<Anomaly[]> | Anomaly[];
}
