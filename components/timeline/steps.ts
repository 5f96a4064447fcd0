import type { EventBody, KnownEvent, VerdictEvent } from "@/lib/features/audit/event-types";
import type { EventView } from "@/lib/features/audit/event-view";

export interface Stretch {
  kind: "waiting" | "running";
  from: number;
  to: number;
}

/** One action, with all that became of it. */
export interface ActionStep {
  kind: "action";
  seq: number;
  time: number;
  events: EventView[];
  /** The latest. */
  verdict: VerdictEvent;
  wasHeld: boolean;
  result?: EventBody<"action.finished">["facts"];
  /** The server has begun to perform it. */
  started?: EventBody<"action.started">["facts"];
  /** Left out where nothing changed. */
  changed?: EventBody<"action.changed">["facts"];
  /** Why its changes could not be recorded. */
  changesUnknown?: string;
  /** Those that are over. An agent that never reports a result has no `running` one. */
  stretches: Stretch[];
}

export interface NoteStep {
  kind: "note";
  seq: number;
  time: number;
  events: [EventView];
}

export type Step = ActionStep | NoteStep;

function advance(step: ActionStep, event: KnownEvent, view: EventView): void {
  const from = step.stretches.at(-1)?.to ?? step.time;
  const to = Math.max(from, Date.parse(view.time));
  step.events.push(view);
  if (event.type === "action.settled") {
    if (step.wasHeld) step.stretches.push({ kind: "waiting", from, to });
    step.verdict = event;
  } else if (event.type === "action.finished") {
    step.stretches.push({ kind: "running", from, to });
    step.result = event.facts;
  } else if (event.type === "action.started") {
    step.started = event.facts;
  } else if (event.type === "action.changed") {
    step.changed = event.facts;
  } else if (event.type === "action.changes_unknown") {
    step.changesUnknown = event.content.cause;
  }
}

/** Folds an intent's events, oldest first, so that an action and its approval make one step. */
export function toSteps(views: readonly EventView[]): Step[] {
  const steps: Step[] = [];
  const byActionOrApproval = new Map<unknown, ActionStep>();
  for (const view of views) {
    const event = view.readable ? (view as EventView & KnownEvent) : undefined;
    const start = { seq: view.seq, time: Date.parse(view.time) };
    const owner = byActionOrApproval.get(view.facts.actionId ?? view.facts.approvalId);
    if (event?.type === "action.decided") {
      const { actionId, approvalId, decision } = event.facts;
      const step: ActionStep = {
        kind: "action",
        ...start,
        events: [view],
        verdict: event,
        wasHeld: decision === "ask",
        stretches: [],
      };
      steps.push(step);
      byActionOrApproval.set(actionId, step);
      if (approvalId) byActionOrApproval.set(approvalId, step);
    } else if (event && owner && event.type !== "intent.granted" && event.type !== "approval.escalated") {
      advance(owner, event, view);
    } else if (event?.type !== "approval.closed") {
      // The vote before a closing, and the move after it, already tell of it.
      steps.push({ kind: "note", ...start, events: [view] });
    }
  }
  return steps;
}

export type Standing = "allowed" | "held" | "denied";

/** How it fared: an action that a person approved still counts as held, since it cost an interruption. */
export function standingOf({ verdict, wasHeld }: ActionStep): Standing {
  if (verdict.facts.decision === "deny") return "denied";
  return wasHeld ? "held" : "allowed";
}
