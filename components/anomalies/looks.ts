import { Circle, Diamond, Triangle } from "lucide-react";
import type { BadgeLook } from "@/components/ui/badge";
import { KIND_NAMES, type AnomalyResponse, type Severity } from "@/lib/engine/anomalies/kinds";

export const SEVERITY_LOOKS: Record<Severity, BadgeLook> = {
  low: { label: "Low", icon: Circle },
  medium: { label: "Medium", tone: "warn", icon: Diamond },
  high: { label: "High", tone: "bad", icon: Triangle },
};

export const RESPONSE_WORDS: Record<AnomalyResponse | "off", { did: string; may: string }> = {
  off: { did: "", may: "Switched off" },
  record: { did: "Recorded", may: "Records" },
  warn: { did: "Warned", may: "Warns" },
  checkpoint: { did: "Checkpointed every action from then on", may: "Warns, and checkpoints every action" },
  throttle: { did: "Throttled the session", may: "Warns, then throttles" },
  halt: { did: "Halted the session", may: "May halt" },
  roll_back: { did: "Halted the session, and rolled back its changes", may: "Halts, and rolls back" },
};

const NAMES: Record<string, string | undefined> = KIND_NAMES;

export const detectorName = (detector: string): string =>
  NAMES[detector] ?? `${detector.replace(/^custom\./, "")} (custom)`;

/** A request to a model has no action, and opens its session. */
export function actionHref(spot: {
  intentId?: string | undefined;
  actionId?: string | undefined;
  agentSessionId?: string;
}): string {
  const { intentId, actionId, agentSessionId } = spot;
  return actionId ? `/intents/${intentId}?action=${actionId}#timeline` : `/sessions/${agentSessionId}`;
}
