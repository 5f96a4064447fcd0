import type { Constraint } from "../intent/constraint";
import type { Behavior } from "../intent/structured-intent";
import type { Occurrence } from "./find-operations";
import { hostIn } from "./names";
import { uniqueBy } from "./prose";
import { isWanted, quote, type Reading } from "./reading/read-request";
import { withoutReason } from "./summarise";
import { activityOf, baseVerb } from "./vocabulary/verbs";

const READS: Behavior = { activity: "read", description: "Read the project's files" };
const EDITS: Behavior = { activity: "edit", description: "Edit files in the workspace" };
const RUNS: Behavior = { activity: "run", description: "Run development commands, such as builds and tests" };

/** One behaviour for each kind of activity: those that the request names, then those that such work involves. */
export function findBehavior(
  reading: Reading,
  occurrences: readonly Occurrence[],
  constraints: readonly Constraint[],
): Behavior[] {
  const operations = new Map(
    occurrences.map(({ clause, capability }) => [clause, activityOfCapability(capability)]),
  );
  const named = reading.clauses.filter(isWanted).flatMap((clause) => {
    const activity = operations.get(clause) ?? activityOf(clause.verb);
    const visitsHost = clause.object.some((word) => hostIn(word) !== undefined);
    // Verbs such as "stop" and "open" are everyday English, unless an operation was recognised.
    const isVague = activity === "other" || (!operations.has(clause) && activity === "operate");
    return [...(isVague ? [] : [activity]), ...(visitsHost ? ["network" as const] : [])].map((kind) => ({
      kind,
      clause,
    }));
  });
  const stated = uniqueBy(named, ({ kind }) => kind).map(({ kind, clause }) => ({
    activity: kind,
    description: quote(reading, withoutReason(clause.words)),
  }));

  const isReadOnly = constraints.some(({ rule }) => rule.type === "read_only");
  const onlyOperates = stated.length > 0 && stated.every(({ activity }) => activity === "operate");
  const implied = isReadOnly || onlyOperates ? [READS, RUNS] : [READS, EDITS, RUNS];
  return uniqueBy([...stated, ...implied.map((behavior) => ({ ...behavior }))], ({ activity }) => activity);
}

function activityOfCapability(name: string): Behavior["activity"] {
  if (/^(?:git|forge)\./.test(name)) return "version_control";
  return name === "package.install" ? "run" : "operate";
}

/** The activity of a sentence such as "Runs the tests", by its first verb. */
export function activityOfSentence(sentence: string): Behavior["activity"] {
  const words = sentence.toLowerCase().split(/[^a-z'-]+/, 4);
  if (words.some((word) => /^(?:no|not|never|don't|doesn't|won't)$/.test(word))) return "other";
  return activityOf(words.map(baseVerb).find((verb) => verb !== undefined) ?? "");
}
