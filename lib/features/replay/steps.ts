import { z } from "zod";
import { EVENT_TYPES, verdictEventSchema, type KnownEvent } from "../audit/event-types";
import { eventViewSchema, type EventView } from "../audit/event-view";
import { spanSummarySchema } from "./stored-span";

/** `enclosing` is a span with others that take time inside it. Times are milliseconds since the epoch. */
const stretchSchema = z.object({
  kind: z.enum(["waiting", "running", "enclosing"]),
  from: z.number(),
  to: z.number(),
});
export type Stretch = z.infer<typeof stretchSchema>;

const anyStep = z.object({
  /** Its first event's `seq`, or its span's trace id and span id. */
  key: z.string(),
  time: z.number(),
  /** Those that are over. An agent that never reports a result has no `running` one. */
  stretches: z.array(stretchSchema),
});
const logStep = anyStep.extend({ seq: z.number(), events: z.array(eventViewSchema) });

/** One action, with all that became of it. */
const actionStepSchema = logStep.extend({
  kind: z.literal("action"),
  /** The latest. */
  verdict: verdictEventSchema,
  wasHeld: z.boolean(),
  result: EVENT_TYPES["action.finished"].shape.facts.optional(),
  /** The server has begun to perform it. */
  started: EVENT_TYPES["action.started"].shape.facts.optional(),
  /** Left out where nothing changed. */
  changed: EVENT_TYPES["action.changed"].shape.facts.optional(),
  /** Why its changes could not be recorded. */
  changesUnknown: z.string().optional(),
  /** The id of the plan's step that it is for. */
  planStepId: z.string().optional(),
});
export type ActionStep = z.infer<typeof actionStepSchema>;

const noteStepSchema = logStep.extend({ kind: z.literal("note"), sentence: z.string() });
export type NoteStep = z.infer<typeof noteStepSchema>;

/** What an agent or a file says happened. Remit has judged none of it. */
const spanStepSchema = anyStep
  .extend(
    spanSummarySchema.pick({ name: true, role: true, failed: true, claimed: true, usage: true, usd: true })
      .shape,
  )
  .extend({
    kind: z.literal("span"),
    depth: z.number(),
    parent: z.object({ key: z.string(), name: z.string() }).optional(),
    orphan: z.enum(["missing", "cycle"]).optional(),
    /** Where its tokens are counted instead. */
    countedAt: z.enum(["gateway", "spans"]).optional(),
  });
export type SpanStep = z.infer<typeof spanStepSchema>;

export const stepSchema = z.discriminatedUnion("kind", [actionStepSchema, noteStepSchema, spanStepSchema]);
export type Step = z.infer<typeof stepSchema>;

export const knownEventOf = (view: EventView | undefined): KnownEvent | undefined =>
  view?.readable ? (view as EventView & KnownEvent) : undefined;

function advance(step: ActionStep, event: KnownEvent, view: EventView): void {
  const from = step.stretches.at(-1)?.to ?? step.time;
  const to = Math.max(from, Date.parse(view.time) || 0);
  step.events.push(view);
  if (event.type === "action.settled") {
    if (step.wasHeld) step.stretches.push({ kind: "waiting", from, to });
    step.verdict = { facts: event.facts, content: event.content };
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

/** One step from the events of one entry of the outline. A damaged event is a note, whatever it claims to be. */
export function toSteps(views: readonly EventView[], time: number): (ActionStep | NoteStep)[] {
  const steps: (ActionStep | NoteStep)[] = [];
  for (const view of views) {
    const [event, [first]] = [knownEventOf(view), steps];
    const start = { key: String(view.seq), seq: view.seq, time, events: [view], stretches: [] };
    if (event && first?.kind === "action") advance(first, event, view);
    else if (event?.type !== "action.decided")
      steps.push({ kind: "note", sentence: view.sentence, ...start });
    else {
      const { facts, content } = event;
      steps.push({
        kind: "action",
        verdict: { facts, content },
        wasHeld: facts.decision === "ask",
        ...start,
      });
    }
  }
  return steps;
}
