import type { Place } from "../effects/effect";
import type { Constraint } from "../intent/constraint";
import { LIMITS } from "../limits";
import { constraintId } from "./constraint-set";
import { liftingWords } from "./describe";
import { findConstraints } from "./find-constraints";
import { findOperations, type Occurrence } from "./find-operations";
import { hostIn, pathIn } from "./names";
import { accessOf, isEverything } from "./path-rules";
import { clip, uniqueBy } from "./prose";
import type { Clause } from "./reading/clauses";
import { cleanText } from "./reading/clean-text";
import { isWanted, readRequest, type CaptureRequest } from "./reading/read-request";
import { bare, remainderOf, type Wishes } from "./remainder";
import { packagesIn } from "./targets";
import { thingsIn } from "./things";
import { activityOf } from "./vocabulary/verbs";

const LIFTS_ALL =
  /^(?:ignore|forget|lift|drop) (?:about )?(?:all |the |my |those |these |earlier |previous ){1,4}(?:restrictions|constraints)(?: now)?$/;
const GIVES_GO_AHEAD =
  /(?:^|, )(?:go ahead|go for it|do it|do that|let's do it|proceed|make it so|build it|approved)(?: now| please| with (?:it|that|the (?:plan|fix|changes?)))?$/;
/** Work whose result is the answer itself, which a read-only request allows. */
const WRITES_REPLY =
  /^(?!apply|implement|address|fix)\S+ (?:me |up |an? |the |your |short |brief ){0,4}(?:summary|report|list|plan|explanation|overview|review|suggestions?|sure|sense)\b/;

const CHANGES_PLAN =
  /^(?!apply|implement|do)\S+ (?:(?:\S+ ){0,4}(?:of|in|to|from) )?(?:the|your|that|this) plan(?: |$)/;

/** These name no constraint, so they lift one only where there is no other. */
const LIFTS_THE_ONE =
  /^(?:(?:ok(?:ay)?|yes|fine|alright),? )?(?:(?:i )?(?:lift|remove|drop|ignore) (?:that|the|this) (?:constraint|restriction|ban)|now you (?:can|may)|you (?:can|may) now)[.!]?$/;

const EASED = ", but for what was allowed later";
const MAX_COMPARED = 50;

export interface Lifts {
  lifted: Constraint[];
  /** What is left of those that were lifted only in part. Each is to take its original's place. */
  remainders: Constraint[];
}

/**
 * The constraints of earlier requests that a follow-up takes back, by asking for or allowing what they forbid.
 * Those of an approver or a rule file are never among them, nor is one that the follow-up states again.
 */
export function findLifts(request: CaptureRequest, existing: readonly Constraint[]): Lifts {
  const lifts: Lifts = { lifted: [], remainders: [] };
  const candidates = existing.filter(({ origin }) => origin === "request");
  if (candidates.length === 0) return lifts;
  const reading = readRequest(request);
  const occurrences = findOperations(reading);
  const stated = findConstraints(reading, occurrences);
  const restated = new Set(stated.map(constraintId));
  const wanted = reading.clauses.filter(isWanted);
  const liftsAll = wanted.some(({ phrase }) => LIFTS_ALL.test(phrase));

  const wishes = gatherWishes(wanted, occurrences, request.place);
  wishes.changesSomething ||= reading.clauses.some(
    ({ stance, phrase }) => stance !== "forbidden" && GIVES_GO_AHEAD.test(phrase),
  );
  // A new "only" replaces the old one: together they would allow nothing.
  wishes.editsAnywhere ||= stated.some(({ rule }) => rule.type === "only_paths");
  for (const constraint of candidates.filter((candidate) => !restated.has(constraintId(candidate)))) {
    const rule =
      liftsAll || liftsOutright(request.rawInput, constraint, candidates)
        ? undefined
        : remainderOf(constraint.rule, wishes);
    if (rule === constraint.rule) continue;
    lifts.lifted.push(constraint);
    const description = clip(`${constraint.description.replace(EASED, "")}${EASED}`);
    if (rule) lifts.remainders.push({ description, rule, origin: "request" });
  }
  return lifts;
}

function liftsOutright(rawInput: string, constraint: Constraint, candidates: readonly Constraint[]): boolean {
  const plain = (text: string): string =>
    cleanText(text).replace(/["`]/g, "").replace(/\s+/g, " ").trim().toLowerCase();
  if (rawInput.length > LIMITS.sentenceChars || constraint.rule.type === "note") return false;
  if (plain(rawInput).replace(/\.$/, "") === plain(liftingWords(constraint)).replace(/\.$/, "")) return true;
  const isAlone = candidates.every(
    ({ rule, description }) => rule.type === "note" || description === constraint.description,
  );
  return isAlone && LIFTS_THE_ONE.test(plain(rawInput));
}

function gatherWishes(wanted: readonly Clause[], occurrences: readonly Occurrence[], place: Place): Wishes {
  const operations = uniqueBy(
    occurrences.filter(
      ({ clause, capability }) => isWanted(clause) && !/^(?:database|infrastructure)\.read$/.test(capability),
    ),
    ({ capability, needs, environment, targets }) =>
      JSON.stringify([capability, needs, environment, targets]),
  ).slice(0, MAX_COMPARED);
  const wishes: Wishes = {
    changesSomething: operations.some(({ capability }) => capability !== "secret.read"),
    editsAnywhere: false,
    paths: new Set(),
    named: [],
    destinations: [],
    packages: [],
    hosts: new Set(),
    operations,
  };
  for (const clause of wanted) {
    const { verb, object, phrase, stance } = clause;
    const activity = activityOf(verb);
    const changes =
      (activity === "edit" || activity === "delete") &&
      !WRITES_REPLY.test(phrase) &&
      !CHANGES_PLAN.test(phrase);
    wishes.changesSomething ||= changes;
    wishes.editsAnywhere ||=
      changes &&
      stance === "allowed" &&
      (isEverything(object) || /\b(?:outside|anywhere|other files|elsewhere)\b/.test(phrase));

    // "Fix the tests" is no leave to edit them; "you can fix the tests" is.
    const access = accessOf(clause) ?? (changes && (stance === "allowed" || verb === "add") ? ["write"] : []);
    const things = thingsIn(object, place);
    const kind = access.includes("read") ? "read" : access[0];
    for (const { anywhere, exactly, name } of things) {
      for (const path of [name, ...anywhere]) wishes.paths.add(`${kind} ${bare(path)}`);
      if (kind !== undefined) wishes.named.push(...exactly.map((path) => ({ kind, path })));
    }
    if (changes && !/\b(?:links?|references?|imports?|points?|like|similar|same as)\b/.test(phrase)) {
      const places = object.filter(
        (word, index) => /^(?:to|in|into)$/i.test(object[index - 1] ?? "") && pathIn(word, place),
      );
      wishes.destinations.push(
        ...places.flatMap((word) => thingsIn([word], place)).flatMap(({ exactly }) => exactly),
      );
    }
    if (verb === "install" || (stance === "allowed" && /^(?:add|use)$/.test(verb)))
      wishes.packages.push(...packagesIn(object));
    if (
      activity === "delete" &&
      things.length === 0 &&
      (/\bfiles?\b/.test(phrase) ||
        (stance === "allowed" && /^\S+(?: it| them| anything| things)?(?: now)?$/.test(phrase)))
    ) {
      wishes.paths.add("delete .");
    }
    if (activity === "network" || stance === "allowed") {
      for (const word of object)
        wishes.hosts.add(/^(?:network|internet)$/i.test(word) ? "*" : (hostIn(word) ?? ""));
    }
  }
  wishes.named = uniqueBy(wishes.named, ({ kind, path }) => `${kind} ${path}`).slice(0, MAX_COMPARED);
  wishes.destinations = [...new Set(wishes.destinations)].slice(0, MAX_COMPARED);
  wishes.packages = [...new Set(wishes.packages)].slice(0, MAX_COMPARED);
  return wishes;
}
