import { ANOMALY_LIMITS } from "../../engine/anomalies/limits";
import type { Effect } from "../../engine/effects/effect";
import type { Decision } from "../../engine/policy/judgement";
import type { Db } from "../../platform/database/client";
import type { RecordedAction } from "../audit/event-types";
import { summaryOf, type IntentSummary } from "../decisions/custom-validators";
import { findIntent } from "../intents/intent-store";
import type { Spot } from "./notebook";
import { toEvent } from "./read-log";

export interface ExecutedAction {
  id: string;
  time: string;
  action: RecordedAction;
  effects: Effect[];
  decision: Decision;
  rules: string[];
  result?: { ok: boolean; exitCode?: number | undefined; seconds: number; outputChars?: number | undefined };
  usage?: { cpuSeconds?: number | undefined; peakMemoryBytes?: number | undefined };
  changedPaths?: number;
}

export interface ExecutionContext {
  intent: IntentSummary;
  agent: { id: string; name: string };
  /** The latest, oldest first. */
  actions: ExecutedAction[];
}

export interface Execution {
  context: ExecutionContext;
  /** Of one of its actions, by default the last. */
  spotOf: (actionId?: string) => Spot | undefined;
}

/** An action has at most so many of the events that are read. */
const EVENTS_PER_ACTION = 5;
const TYPES = [
  "action.decided",
  "action.settled",
  "action.finished",
  "action.measured",
  "action.changed",
  "intent.resumed",
];

export async function readExecution(db: Db, intentId: string): Promise<Execution> {
  const intent = await findIntent(db, {}, intentId);
  const rows = await db.event.findMany({
    where: { intentId, type: { in: TYPES } },
    orderBy: { seq: "desc" },
    take: ANOMALY_LIMITS.detectorActions * EVENTS_PER_ACTION,
  });
  const steps = new Map<string, { step: ExecutedAction; seq: number; allowedAt: string }>();
  for (const row of rows.reverse()) {
    const [event, { time }] = [toEvent(row), row];
    // Whoever resumed the run has accepted what came before.
    if (event.type === "intent.resumed") steps.clear();
    const known = "actionId" in event.facts ? steps.get(event.facts.actionId ?? "") : undefined;
    if (event.type === "action.decided" || (event.type === "action.settled" && known)) {
      const { actionId: id, decision, rules } = event.facts;
      const { action, effects } = event.content;
      const step = { id, time: known?.step.time ?? time, action, effects, decision, rules };
      steps.set(id, { step, seq: known?.seq ?? Number(row.seq), allowedAt: time });
    } else if (known && event.type === "action.finished") {
      const { ok, exitCode, outputChars } = event.facts;
      known.step.result = {
        ok,
        exitCode,
        outputChars,
        seconds: (Date.parse(time) - Date.parse(known.allowedAt)) / 1000,
      };
    } else if (known && event.type === "action.measured") {
      known.step.usage = { cpuSeconds: event.facts.cpuSeconds, peakMemoryBytes: event.facts.peakMemoryBytes };
    } else if (known && event.type === "action.changed") {
      known.step.changedPaths = event.facts.attributed + event.facts.observed;
    }
  }
  const shown = [...steps.values()].slice(-ANOMALY_LIMITS.detectorActions);
  const { agent, agentId, agentSessionId } = intent;
  return {
    context: {
      intent: summaryOf(intent),
      agent: { id: agentId, name: agent.name },
      actions: shown.map(({ step }) => step),
    },
    spotOf(actionId) {
      const found = actionId === undefined ? shown.at(-1) : steps.get(actionId);
      return (
        found && {
          seq: found.seq,
          time: found.step.time,
          agentId,
          agentSessionId,
          intentId,
          actionId: found.step.id,
        }
      );
    },
  };
}
