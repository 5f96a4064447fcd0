import type { Place } from "../effects/effect";
import type { Constraint, ConstraintRule } from "../intent/constraint";
import { LIMITS } from "../limits";
import { capabilityRules } from "./capability-rules";
import { mergeConstraints } from "./constraint-set";
import type { Occurrence } from "./find-operations";
import { environmentsIn, hostIn, pathIn } from "./names";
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

const DRAFTS_PLAN =
  /^(?:make|write|create|draft) (?:me |up )?(?:an? |the )(?:\S+ ){0,2}(?:plan|proposal|outline|spec|design doc)(?: (?:for|of|to|on|first)\b|$)/;

/** The rules that a request sets, each described in its own words. */
export function findConstraints(reading: Reading, occurrences: readonly Occurrence[]): Constraint[] {
  const bans = capabilityRules(occurrences);
  const edits = reading.clauses.filter(
    (clause) => clause.stance === "asked" && activityOf(clause.verb) === "edit",
  );
  const edited = edits.flatMap(({ object }) => {
    // "Write a plan in PLAN.md" edits that file, though it is not the verb's own object.
    const documents = object.filter((word) => /\.(?:md|txt)$/i.test(word)).map((word) => [word]);
    const tests = /^(?:\S+ ){0,2}tests? (?:for|covering|of) /i.test(object.join(" ")) ? [["tests"]] : [];
    return [object, ...documents, ...tests].flatMap((words) => thingsIn(words, reading.place));
  });
  const work: Work = {
    paths: [...new Set(edited.flatMap(({ exactly }) => exactly))].slice(0, LIMITS.listItems),
    extent: extentOf(edits, reading.place),
    hasEdits: edits.some(({ phrase }) => !DRAFTS_PLAN.test(phrase)),
    onlyLooks: reading.clauses.filter(isWanted).every(({ verb }) => /^(?:read|run)$/.test(activityOf(verb))),
    additions: edits
      .filter(({ verb }) => /^(?:add|write|create|generate)$/.test(verb))
      .map(({ phrase }) => phrase)
      .slice(0, LIMITS.listItems),
  };

  const constraints = reading.sentences.flatMap(({ clauses }) => {
    const spans = spansOfLists(clauses);
    return clauses.flatMap((clause, index) => {
      const rules: ConstraintRule[] =
        work.onlyLooks && sparesWhatIsExamined(clause, clauses[index - 1])
          ? [{ type: "read_only" }]
          : rulesOf(clause, bans.get(clause) ?? [], reading.place);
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

/** "Check the config without modifying it". */
function sparesWhatIsExamined({ stance, phrase }: Clause, previous: Clause | undefined): boolean {
  return (
    stance === "forbidden" &&
    /^(?:modify|change|edit|touch) (?:it|them)(?: yet)?$/.test(phrase) &&
    previous?.stance === "asked" &&
    activityOf(previous.verb) === "read"
  );
}

function rulesOf(clause: Clause, bans: readonly ConstraintRule[], place: Place): ConstraintRule[] {
  if (isWanted(clause)) {
    const rules = [...bans, ...limitedPaths(clause, place)];
    const isGuidance = clause.isExclusive || /^(?:keep|stay|stick|limit)$/.test(clause.verb);
    return rules.length === 0 && isGuidance ? [NOTE] : rules;
  }
  if (clause.stance !== "forbidden") return [];
  // After Terraform, "never apply" forbids that operation and no edit.
  const paths = forbiddenPaths(clause, place).filter(({ type }) => type !== "read_only" || bans.length === 0);
  const rules = [...bans, ...paths, ...forbiddenPlaces(clause)];
  const saysSomething =
    clause.verb !== "" ||
    (clause.object.length > 0 && /^(?:do|don't|never|avoid)$/.test(clause.words[0]?.lower ?? ""));
  return rules.length === 0 && saysSomething ? [NOTE] : rules;
}

const REACHES =
  /^(?:|git|touch|use|access|contact|call|hit|connect|go|send|post|upload|fetch|query|change|modify|mess|run|test|make|visit|curl)$/;

/** Hosts, environments and tools that are to be left alone altogether. */
function forbiddenPlaces({ verb, object, phrase }: Clause): ConstraintRule[] {
  if (!REACHES.test(verb)) return [];
  if (
    /^(?:use|access|make|touch) (?:the |any )?(?:network|internet)(?: access| calls| requests)?$/.test(phrase)
  ) {
    return [{ type: "forbid_hosts", hosts: ["*"] }];
  }
  if (
    /^(?:(?:use|run|touch) (?:any )?git(?: commands?| operations)?|git (?:commands|operations))$/.test(phrase)
  ) {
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
  /** Where all of them are to be made; empty unless each one says so. */
  extent: string[];
  hasEdits: boolean;
  /** The request asks for nothing but reading and running. */
  onlyLooks: boolean;
  /** The phrases of those that add something. */
  additions: string[];
}

/** Beside other work, these say how to answer or when to stop, and forbid no change. */
const HINTS_AT_READ_ONLY = /^(?:just (?!a )|wait for (?!.* before )|i'll |i will |i just |i only |plan only)/;

const SPARES_THE_REST =
  /^(?:touch|change|modify|edit) (?:(?:anything|everything) else|(?:any |the )?other files?)$/;

function extentOf(edits: readonly Clause[], place: Place): string[] {
  const named = edits.map(({ object }) =>
    object
      .filter((word) => pathIn(word, place) !== undefined)
      .flatMap((word) => thingsIn([word], place))
      .flatMap(({ exactly }) => exactly),
  );
  return named.some((paths) => paths.length === 0)
    ? []
    : [...new Set(named.flat())].slice(0, LIMITS.listItems);
}

/** Reads a rule in the light of the work, so that a request does not forbid the very thing that it asks for. */
function reconcile(rule: ConstraintRule, { phrase, isQualified, words }: Clause, work: Work): ConstraintRule {
  if (rule.type === "note" && !isQualified && work.extent.length > 0 && SPARES_THE_REST.test(phrase)) {
    return { type: "only_paths", paths: work.extent };
  }
  const isBlanket = rule.type === "read_only" || (rule.type === "protect_paths" && rule.paths.includes("."));
  const waitsForPerson = /\b(?:ask|asking|me|my|i)\b/.test(lowerText(words));
  if (isBlanket && isQualified && work.hasEdits && !waitsForPerson) return NOTE;
  if (rule.type === "read_only") {
    if (!work.onlyLooks && HINTS_AT_READ_ONLY.test(lowerText(words))) return NOTE;
    if (work.paths.length > 0) return { type: "only_paths", paths: work.paths };
    return work.hasEdits && /\b(?:code|source|implementation)\b/.test(phrase) ? NOTE : rule;
  }
  // No rule can tell an old file from one that is yet to be written.
  const old = /\b(?:existing|other|current|old|applied) (?:\S+ )?(test|migration)s?\b/.exec(phrase)?.[1];
  const guardsOld = rule.type === "protect_paths" && old !== undefined;
  return guardsOld && work.additions.some((added) => added.includes(old) || /\bnew ones?$/.test(added))
    ? NOTE
    : rule;
}

/** Each rule is enforced by itself, so "only docs/" and "only README.md" apart would allow neither. */
function uniteOnlyPaths(constraints: readonly Constraint[]): Constraint[] {
  const allowed = new Set(constraints.flatMap(({ rule }) => (rule.type === "only_paths" ? rule.paths : [])));
  const united: ConstraintRule = { type: "only_paths", paths: [...allowed].slice(0, LIMITS.listItems) };
  return constraints.map((constraint) =>
    constraint.rule.type === "only_paths" ? { ...constraint, rule: united } : constraint,
  );
}
