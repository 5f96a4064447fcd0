import { LIMITS } from "../limits";
import type { Occurrence } from "./find-operations";
import { scopePath } from "./locations";
import { hostIn, pathIn } from "./names";
import { capitalise, clip } from "./prose";
import type { Clause } from "./reading/clauses";
import { isWanted, quote, type Reading, type Sentence } from "./reading/read-request";
import type { Word } from "./reading/sentences";
import { thingsIn } from "./things";
import { activityOf } from "./vocabulary/verbs";

const NO_REASON = "No reason was given.";
const MAX_DELIVERABLES = 12;
/** Further into a long request, a "because" explains some detail rather than the request. */
const OPENING_SENTENCES = 6;

const PURPOSE =
  /^(?:because|so that|so (?:we|i|it|they|users|people|the)|in order to|since (?:we|i|it|it's|they|the)|to (?:avoid|prevent|reduce|speed|save|improve|fix|make|keep|ensure|unblock|free|stop|allow|let|help|get))(?: |$)/;
const TAKES_INFINITIVE =
  /^(?:want|need|like|have|how|you|try|going|sure|is|able|me|us|way|has|needs|not|free|allowed|ok|time)$/;

/** Where a sentence turns from what to do to why. */
function reasonStart(words: readonly Word[]): number {
  return words.findIndex(({ lower }, index) => {
    if (!/^(?:because|so|in|since|to)$/.test(lower) || (lower === "so" && index === 0)) return false;
    if (lower === "to" && TAKES_INFINITIVE.test(words[index - 1]?.lower ?? "")) return false;
    return (
      index + 1 < words.length &&
      PURPOSE.test(
        words
          .slice(index, index + 3)
          .map((word) => word.lower)
          .join(" "),
      )
    );
  });
}

function withoutReason(words: readonly Word[]): Word[] {
  const start = reasonStart(words);
  const kept = start > 0 ? words.slice(0, start) : [...words];
  return kept.slice(0, kept.findLastIndex(({ lower }) => !/^[,;:(-]$/.test(lower)) + 1);
}

/** The request in a line: what its opening sentence asks for, or else what that sentence says. */
export function findWhat(reading: Reading): string | undefined {
  const isTask = ({ stance, verb }: Clause): boolean => stance === "asked" && verb !== "";
  const substantial = reading.sentences.filter(({ clauses }) => clauses.some(({ phrase }) => phrase !== ""));
  const opening = substantial.slice(0, OPENING_SENTENCES);
  const first =
    opening.find(({ clauses }) => clauses.some(({ stance }) => stance !== "forbidden")) ??
    reading.sentences[0];
  if (!first) return undefined;
  const next = opening[opening.indexOf(first) + 1];

  const headline = ({ words, clauses }: Sentence): string => {
    const from = clauses.find(({ stance, phrase }) => stance !== "forbidden" && phrase !== "")?.words[0];
    const to = clauses.findLast(isTask)?.words.at(-1);
    const span = words.filter(({ start }) => start >= (from?.start ?? 0) && start <= (to?.start ?? Infinity));
    return quote(reading, withoutReason(span));
  };
  // "Implement this plan:" and "It crashes. Fix it." each need their second half.
  const announces = first.words.at(-1)?.text === ":";
  if (next && (announces || (!first.clauses.some(isTask) && next.clauses.some(isTask)))) {
    return clip(`${headline(first)}${announces ? ":" : "."} ${headline(next)}`);
  }
  return headline(first) || undefined;
}

/** The reason in the requester's words. None is ever made up. */
export function findWhy(reading: Reading): string {
  for (const { words, clauses } of reading.sentences.slice(0, OPENING_SENTENCES)) {
    const start = reasonStart(words);
    const from = words[start]?.start;
    if (from === undefined || !clauses.some(({ stance }) => stance === "asked")) continue;
    if (clauses.findLast((clause) => (clause.words[0]?.start ?? 0) <= from)?.stance === "forbidden") continue;
    const nextClause = clauses.find(
      (clause) => clause.stance !== "described" && (clause.words[0]?.start ?? 0) > from,
    );
    const reason = words
      .slice(start)
      .filter((word) => word.start < (nextClause?.words[0]?.start ?? Infinity));
    const end = reason.findLastIndex(({ lower }) => !/^(?:[,;:-]|and|but|then|so|please)$/.test(lower));
    if (end > 0) return quote(reading, reason.slice(0, end + 1));
  }
  return NO_REASON;
}

/** The paths, hosts, services and environments that the work concerns. What is forbidden is not among them. */
export function findScope({ clauses, place }: Reading, occurrences: readonly Occurrence[]): string[] {
  const named = clauses
    .filter(({ stance }) => stance !== "forbidden")
    .flatMap((clause) => {
      const except = clause.object.findIndex((word) => /^(?:except|excluding)$/i.test(word));
      const object = except === -1 ? clause.object : clause.object.slice(0, except);
      const written = object.flatMap((word) => {
        const path = word === "/" ? undefined : pathIn(word, place);
        return hostIn(word) ?? (path === undefined ? [] : scopePath(path, place));
      });
      return [...written, ...(isWanted(clause) ? thingsIn(object, place).map(({ name }) => name) : [])];
    });
  const operated = occurrences
    .filter(({ clause }) => isWanted(clause))
    .flatMap(({ targets = [], environment }) => [
      ...targets.slice(0, 1),
      ...(environment ? [environment] : []),
    ]);
  const scope = [...new Set([...named, ...operated])].filter((entry) => entry.length <= LIMITS.pathChars);
  return scope.length === 0 ? ["."] : scope.slice(0, LIMITS.listItems);
}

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
    .flatMap((clause) => {
      const { deliverable, environment } = operations.get(clause) ?? {};
      if (deliverable) return environment ? `${deliverable} in ${environment}` : deliverable;
      const words = withoutReason(clause.words);
      const result = RESULTS.find(([verbs]) => verbs.test(clause.verb))?.[1];
      if (result === undefined || words[0]?.lower !== clause.verb || words.length < 2) {
        return operations.has(clause) || activityOf(clause.verb) === "edit" ? quote(reading, words) : [];
      }
      const object = reading.text.slice(words[1]?.start, words.at(-1)?.end).replace(/\s+/g, " ");
      const subject = /^(?:it|this|that|them)$/i.test(object) ? "what was described" : object;
      return clip(capitalise(result.replace("$", () => subject)));
    });
  return [...new Set(deliverables)].filter(Boolean).slice(0, MAX_DELIVERABLES);
}
