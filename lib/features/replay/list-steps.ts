import { z } from "zod";
import { toBuckets } from "../../engine/replay/buckets";
import { spendSchema } from "../../engine/replay/count-usage";
import { REPLAY_LIMITS } from "../../engine/replay/limits";
import { identifierSchema } from "../../engine/text";
import { query } from "../use-case/use-case";
import { isAction } from "./log-outline";
import { indexOfStep, outlineOf, type Entry } from "./outline";
import { readSteps } from "./read-steps";
import { findRun, type Run } from "./runs";
import { stepSchema } from "./steps";

const WINDOW = 100;
/** A step that is asked for comes after this share of the window, so that what led to it shows too. */
const LEAD_IN = 0.1;

const showSchema = z.enum(["actions", "stopped", "models", "spans"]);
export type Show = z.infer<typeof showSchema>;

const VIEWS: Record<Show, (entry: Entry, run: Run) => boolean> = {
  // No number of spans can crowd an intent's own actions out of this view.
  actions: (entry, { intent }) =>
    intent ? isAction(entry) : entry.kind === "span" && entry.placed.node.role === "tool",
  stopped: (entry) => isAction(entry) && entry.stopped,
  models: (entry) => (entry.kind === "span" ? entry.placed.node.role : entry.kind) === "model",
  spans: (entry) => entry.kind === "span",
};

const count = z.number();
const key = z.string().nullable();

/** A window on a run: from the step in `cursor`, or else around `step` or `action`, or else the latest steps. */
export const listSteps = query({
  permission: "intent:read",
  input: z.object({
    id: identifierSchema,
    show: showSchema.optional(),
    /** Each is a step's key, `first` or `last`. */
    cursor: identifierSchema.optional(),
    step: identifierSchema.optional(),
    /** An action's id. */
    action: identifierSchema.optional(),
    limit: z.coerce.number().int().min(1).max(REPLAY_LIMITS.stepsPerWindow).default(WINDOW),
  }),
  output: z.object({
    /** The intent's, if the run that was asked for has joined one. */
    runId: z.string(),
    items: z.array(stepSchema),
    /** The step after the window, and the one that starts the window before it. */
    nextCursor: key,
    previousCursor: key,
    /** The step just before the window. */
    stepBefore: key,
    /** The step that `step` or `action` names, if the run has it. */
    found: key,
    /** How many steps come before the window, of how many that `show` lets through. */
    offset: count,
    total: count,
    /** An intent's stream goes on from here. */
    lastSeq: count,
    /** The rest is of the whole run. */
    spans: count,
    orphans: count,
    spend: spendSchema,
    verdicts: z.object({
      buckets: z.array(z.object({ start: count, allowed: count, held: count, denied: count })),
      widthMs: count,
    }),
  }),
  async read({ services, agents, input }) {
    const { show, cursor, action, limit } = input;
    const run = await findRun(services.db, agents, input.id);
    const outline = await outlineOf(services, run.id);
    const { log, lastSeq, spans, orphans, spend } = outline;
    const entries = show ? outline.entries.filter((entry) => VIEWS[show](entry, run)) : outline.entries;
    const indexOf = (wanted: string | undefined): number => (wanted ? indexOfStep(entries, wanted) : -1);
    const keyAt = (index: number): string | null => entries[index]?.key ?? null;

    const [from, found] = [indexOf(cursor), indexOf(input.step ?? log.actions.get(action)?.key)];
    const latest = Math.max(0, entries.length - limit);
    const around = Math.min(latest, Math.max(0, found - Math.floor(limit * LEAD_IN)));
    const offset = from >= 0 ? from : found >= 0 ? around : latest;
    return {
      runId: run.id,
      items: await readSteps(services.db, outline, entries.slice(offset, offset + limit)),
      nextCursor: keyAt(offset + limit),
      previousCursor: offset > 0 ? keyAt(Math.max(0, offset - limit)) : null,
      stepBefore: keyAt(offset - 1),
      found: keyAt(found),
      offset,
      total: entries.length,
      lastSeq,
      spans,
      orphans,
      spend,
      verdicts: toBuckets(outline.entries.filter(isAction)),
    };
  },
});
