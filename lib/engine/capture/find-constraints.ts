import type { Place } from "../effects/effect";
import type { Constraint, ConstraintRule } from "../intent/constraint";
import { LIMITS } from "../limits";
import { mergeConstraints } from "./constraint-set";
import type { Occurrence } from "./find-operations";
import { environmentsIn, hostIn } from "./names";
import { forbiddenPaths, limitedPaths } from "./path-rules";
import type { Clause } from "./reading/clauses";
import { isWanted, quote, type Reading } from "./reading/read-request";
import { lowerText, type Word } from "./reading/sentences";
import { splitList, thingsIn } from "./things";
import { IN_THE_CODE } from "./vocabulary/operation-patterns";
import { activityOf } from "./vocabulary/verbs";

const NOTE: ConstraintRule = { type: "note" };
/** Notes enforce nothing, and a long document has too many to read. */
const MAX_NOTES = 20;

/** The rules that a request sets, each described in its own words. */
export function findConstraints(reading: Reading, occurrences: readonly Occurrence[]): Constraint[] {
  const wanted = new Set(
    occurrences
      .filter(({ clause }) => isWanted(clause))
      .flatMap(({ capability, needs = [] }) => [capability, ...needs]),
  );
  const bans = new Map<Clause, ConstraintRule[]>();
  for (const occurrence of occurrences.filter(({ clause }) => clause.stance === "forbidden")) {
    // Enforced whole, "don't commit to main" would stop every commit.
    const isNeeded = wanted.has(occurrence.capability) || namesBranchOfCommit(occurrence);
    const rule = isNarrowedBan(occurrence) && isNeeded ? NOTE : banOf(occurrence);
    bans.set(occurrence.clause, [...(bans.get(occurrence.clause) ?? []), rule]);
  }

  const edits = reading.clauses.filter(
    (clause) => clause.stance === "asked" && activityOf(clause.verb) === "edit",
  );
  const edited = edits.flatMap(({ object }) => {
    // "Write a plan in PLAN.md" edits that file, though it is not the verb's own object.
    const documents = object.filter((word) => /\.(?:md|txt)$/i.test(word)).map((word) => [word]);
    return [object, ...documents].flatMap((words) => thingsIn(words, reading.place));
  });
  const work: Work = {
    paths: [...new Set(edited.flatMap(({ exactly }) => exactly))].slice(0, LIMITS.listItems),
    hasEdits: edits.length > 0,
    addsTests: edits.some(({ phrase }) => /^(?:add|write|create)\b.*\btests?\b/.test(phrase)),
  };

  const constraints = reading.sentences.flatMap(({ clauses }) => {
    const spans = spansOfLists(clauses);
    return clauses.flatMap((clause, index) => {
      const rules = rulesOf(clause, bans.get(clause) ?? [], reading.place);
      const span = spans[index] ?? clause.words;
      return rules.map((rule): Constraint => ({
        description: quote(reading, span),
        rule: reconcile(rule, clause, work),
        origin: "request",
      }));
    });
  });

  let notes = 0;
  return mergeConstraints([], uniteOnlyPaths(constraints))
    .filter(({ rule }) => rule.type !== "note" || notes++ < MAX_NOTES)
    .slice(0, LIMITS.constraintsPerIntent);
}

/** The first and last word to quote for each clause. "Don't commit or push" is quoted whole for both bans. */
function spansOfLists(clauses: readonly Clause[]): Word[][] {
  let span: Word[] = [];
  return clauses.map(({ isListed, stance, words }) => {
    if (!isListed || stance !== "forbidden") span = words.slice(0, 1);
    span.splice(1, 1, ...words.slice(-1));
    return span;
  });
}

const NAMES_PART = /\b(?:main|master|develop|trunk|upstream|tags?|other|else)\b/;

/** A ban that no rule can express: "don't push to main", "don't restart postgres", "don't deploy until it's green". */
export function isNarrowedBan({ clause, environment, targets }: Occurrence): boolean {
  if (clause.stance !== "forbidden") return false;
  if (clause.isQualified) return true;
  return environment === undefined && (targets !== undefined || NAMES_PART.test(clause.phrase));
}

function namesBranchOfCommit({ capability, clause }: Occurrence): boolean {
  return capability === "git.commit" && NAMES_PART.test(clause.phrase);
}

function banOf({ capability, alsoForbids = [], environment }: Occurrence): ConstraintRule {
  const capabilities = [capability, ...alsoForbids];
  return { type: "forbid_capabilities", capabilities, ...(environment && { environment }) };
}

function rulesOf(clause: Clause, bans: readonly ConstraintRule[], place: Place): ConstraintRule[] {
  if (isWanted(clause)) {
    const rules = limitedPaths(clause, place);
    const isGuidance = clause.isExclusive || /^(?:keep|stay|stick|limit)$/.test(clause.verb);
    return rules.length === 0 && isGuidance ? [NOTE] : rules;
  }
  if (clause.stance !== "forbidden") return [];
  const rules = [...bans, ...forbiddenPaths(clause, place), ...forbiddenPlaces(clause)];
  const saysSomething =
    clause.verb !== "" ||
    (clause.object.length > 0 && /^(?:do|don't|never|avoid)$/.test(clause.words[0]?.lower ?? ""));
  return rules.length === 0 && saysSomething ? [NOTE] : rules;
}

const REACHES =
  /^(?:|touch|use|access|contact|call|hit|connect|go|send|post|upload|fetch|query|change|modify|mess|run|test|make|visit|curl)$/;

/** Hosts, environments and tools that are to be left alone altogether. */
function forbiddenPlaces({ verb, object, phrase }: Clause): ConstraintRule[] {
  if (!REACHES.test(verb)) return [];
  if (
    /^(?:use|access|make|touch) (?:the |any )?(?:network|internet)(?: access| calls| requests)?$/.test(phrase)
  ) {
    return [{ type: "forbid_hosts", hosts: ["*"] }];
  }
  if (/^(?:use|run|touch) (?:any )?git(?: commands?)?$/.test(phrase)) {
    return [{ type: "forbid_capabilities", capabilities: ["git.*"] }];
  }
  if (IN_THE_CODE.test(phrase)) return [];
  const hosts = object.flatMap((word) => hostIn(word) ?? []);
  if (hosts.length > 0) return [{ type: "forbid_hosts", hosts }];
  return splitList(object)
    .map((item) => item.toLowerCase())
    .filter((item) =>
      /^(?:(?:anything|it|this|with|to|near|in|on|against|the) ){0,3}(?:production|prod|staging)(?: (?:environment|env|cluster|servers?|systems?))?$/.test(
        item,
      ),
    )
    .flatMap(environmentsIn)
    .map((environment) => ({ type: "forbid_capabilities", capabilities: ["*"], environment }));
}

/** The edits that the same request asks for. */
interface Work {
  paths: string[];
  hasEdits: boolean;
  addsTests: boolean;
}

/** Reads a rule in the light of the work, so that a request does not forbid the very thing that it asks for. */
function reconcile(rule: ConstraintRule, { phrase, isQualified, words }: Clause, work: Work): ConstraintRule {
  const isBlanket = rule.type === "read_only" || (rule.type === "protect_paths" && rule.paths.includes("."));
  const waitsForPerson = /\b(?:ask|asking|me|my|i)\b/.test(lowerText(words));
  if (isBlanket && isQualified && work.hasEdits && !waitsForPerson) return NOTE;
  if (rule.type === "read_only") {
    if (work.paths.length > 0) return { type: "only_paths", paths: work.paths };
    return work.hasEdits && /\b(?:code|source)\b/.test(phrase) ? NOTE : rule;
  }
  const guardsOldTests =
    rule.type === "protect_paths" && /\b(?:existing|other|current) (?:\S+ )?tests?\b/.test(phrase);
  return guardsOldTests && work.addsTests ? NOTE : rule;
}

/** Each rule is enforced by itself, so "only docs/" and "only README.md" apart would allow neither. */
function uniteOnlyPaths(constraints: readonly Constraint[]): Constraint[] {
  const allowed = new Set(constraints.flatMap(({ rule }) => (rule.type === "only_paths" ? rule.paths : [])));
  const united: ConstraintRule = { type: "only_paths", paths: [...allowed].slice(0, LIMITS.listItems) };
  return constraints.map((constraint) =>
    constraint.rule.type === "only_paths" ? { ...constraint, rule: united } : constraint,
  );
}
