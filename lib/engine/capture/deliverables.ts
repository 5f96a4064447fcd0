import type { Occurrence } from "./find-operations";
import { capitalise, clip } from "./prose";
import type { Clause } from "./reading/clauses";
import { quote, type Reading } from "./reading/read-request";
import { withoutReason } from "./summarise";
import { activityOf } from "./vocabulary/verbs";

const MAX_DELIVERABLES = 12;

/** How the result of each kind of work is named; `$` is what it was done to. */
const RESULTS: readonly [verbs: RegExp, result: string][] = [
  [/^(?:fix|resolve|solve|correct|patch|address)$/, "A fix for $"],
  [/^(?:add|create|write|implement|generate|introduce)$/, "$"],
  [/^(?:update|edit|modify|change|refactor|rewrite|improve|simplify|optimi[sz]e)$/, "Changes to $"],
  [/^(?:delete|remove)$/, "Removal of $"],
  [/^(?:review|audit)$/, "A review of $"],
  [/^(?:explain|describe)$/, "An explanation of $"],
  [/^summari[sz]e$/, "A summary of $"],
  [/^(?:investigate|analy[sz]e|diagnose|debug)$/, "Findings on $"],
];

/** What should exist once the work is done. */
export function findDeliverables(reading: Reading, occurrences: readonly Occurrence[]): string[] {
  const operations = new Map(occurrences.map((occurrence) => [occurrence.clause, occurrence]));
  const deliverables = reading.clauses
    .filter(({ stance, isExclusive }) => stance === "asked" && !isExclusive)
    .flatMap((clause) => deliverableOf(clause, operations.get(clause), reading) ?? []);
  return [...new Set(deliverables)].filter(Boolean).slice(0, MAX_DELIVERABLES);
}

function deliverableOf(
  clause: Clause,
  operation: Occurrence | undefined,
  reading: Reading,
): string | undefined {
  const { deliverable, environment, targets = [] } = operation ?? {};
  if (deliverable) return environment ? `${deliverable} to ${environment}` : deliverable;

  const words = withoutReason(clause.words);
  const result = RESULTS.find(([verbs]) => verbs.test(clause.verb))?.[1];
  // "Changes to the port to 8080" would read worse than the request itself.
  const hasGoal = result?.startsWith("Changes") && words.some(({ lower }) => lower === "to");
  if (result === undefined || hasGoal || words[0]?.lower !== clause.verb || words.length < 2) {
    if (!operation && activityOf(clause.verb) !== "edit" && clause.verb !== "migrate") return undefined;
    return clip(quote(reading, words).replace(/(?<= )it$/, targets[0] ?? "it"));
  }
  const object = reading.text.slice(words[1]?.start, words.at(-1)?.end).replace(/\s+/g, " ");
  // "Fix it" names nothing, and "A fix" says as much.
  if (/^(?:it|this|that|them)$/i.test(object)) return result.replace(/(?: \w+ )?\$/, "");
  // What is added to a thing is then in it.
  const subject = clause.verb === "add" ? object.replace(/ to (?=the |my |our |\S+[./]\S)/, " in ") : object;
  return clip(capitalise(result.replace("$", () => subject)));
}
