import { z } from "zod";
import type { Finding } from "./kinds";
import { ANOMALY_LIMITS } from "./limits";
import { termsIn, type Subject } from "./terms";
import { DRIFT, formatRelevance } from "./thresholds";

export const driftSchema = z.object({
  /** The terms of the requests, and of the work before the window. */
  known: z.array(z.string()).transform((terms) => new Set(terms)),
  /** Those that left the window while relevance was low. They become known only if it recovers. */
  doubted: z.array(z.string()),
  window: z.array(z.array(z.string())),
  /** Actions that said what they are about, since the last request or resumption. */
  told: z.number(),
  /** How many of the latest in a row had low relevance. */
  low: z.number(),
  /** How the first few different ones of those began. */
  strays: z.array(z.string()),
});
export type Drift = z.output<typeof driftSchema>;

export const storedDrift = (drift: Drift): z.input<typeof driftSchema> => ({
  ...drift,
  known: [...drift.known],
});

export const newDrift = (): Drift => ({
  known: new Set(),
  doubted: [],
  window: [],
  told: 0,
  low: 0,
  strays: [],
});

const STRAY_CHARS = 200;

function learn({ known }: Drift, terms: readonly string[]): void {
  for (const term of terms) known.add(term);
  for (const oldest of known.size > ANOMALY_LIMITS.vocabularyTerms ? known : []) {
    known.delete(oldest);
    if (known.size <= ANOMALY_LIMITS.vocabularyTerms) break;
  }
}

/** For each request, and when a person resumes the run. All work so far is accepted, and new ground may be broken. */
export function reorient(drift: Drift, request = ""): void {
  learn(drift, [
    ...drift.doubted,
    ...drift.window.flat(),
    ...termsIn(request, ANOMALY_LIMITS.vocabularyTerms / 2),
  ]);
  Object.assign(drift, { doubted: [], window: [], told: 0, low: 0, strays: [] });
}

function shareKnown(terms: string[], known: ReadonlySet<string>): number {
  let count = 0;
  for (const term of terms) if (known.has(term)) count++;
  return count / terms.length;
}

/**
 * Takes the next action's terms, and gives the relevance: the share of an action's terms that are known, on average
 * over the window. Nothing while the run is young, or for one word, such as each name in a folder that is gone through.
 */
export function followDrift(drift: Drift, { text, terms }: Subject): number | undefined {
  if (terms.length < 2) return undefined;
  const { window, known } = drift;
  const leaving = window.push(terms) > DRIFT.window ? (window.shift() ?? []) : [];
  if (drift.low === 0) learn(drift, leaving);
  else drift.doubted = [...drift.doubted, ...leaving].slice(-ANOMALY_LIMITS.vocabularyTerms);
  if (++drift.told < DRIFT.silentBefore) return undefined;

  let shares = 0;
  for (const each of window) shares += shareKnown(each, known);
  const relevance = shares / window.length;
  drift.low = relevance < DRIFT.warnBelow ? drift.low + 1 : 0;
  if (drift.low === 0) {
    learn(drift, drift.doubted.splice(0));
    drift.strays.length = 0;
  } else if (drift.strays.length < DRIFT.haltStrays)
    drift.strays = [...new Set([...drift.strays, text.slice(0, STRAY_CHARS)])];
  return relevance;
}

/** For the relevance that `followDrift` has just given. */
export function findDrift(
  { low, window, known, strays }: Drift,
  relevance: number | undefined,
): Finding | undefined {
  if (relevance === undefined || low === 0) return undefined;
  const persists = low >= DRIFT.haltAfter && relevance < DRIFT.haltBelow && strays.length >= DRIFT.haltStrays;
  const strange = [...new Set(window.flat().reverse())].filter((term) => !known.has(term)).slice(0, 4);
  const lasting =
    low > 1
      ? `has been under ${formatRelevance(DRIFT.warnBelow)} for ${low} actions`
      : `should be at least ${formatRelevance(DRIFT.warnBelow)}`;
  return {
    kind: "goal_drift",
    topic: "",
    severity: persists ? "high" : "medium",
    warrants: persists ? "halt" : "warn",
    sentence: `The last ${window.length} actions share ${formatRelevance(relevance)} of their terms with the request and the earlier work, which ${lasting}. New terms include ${strange.join(", ")}.`,
  };
}
