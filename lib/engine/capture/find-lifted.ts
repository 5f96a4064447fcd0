import type { Place } from "../effects/effect";
import type { Constraint, ConstraintRule } from "../intent/constraint";
import { constraintId } from "./constraint-set";
import { findConstraints } from "./find-constraints";
import { findOperations, type Occurrence } from "./find-operations";
import { isWithin } from "./locations";
import { hostIn } from "./names";
import { accessOf, isEverything } from "./path-rules";
import { uniqueBy } from "./prose";
import type { Clause } from "./reading/clauses";
import { isWanted, readRequest, type CaptureRequest } from "./reading/read-request";
import { thingsIn } from "./things";
import { activityOf } from "./vocabulary/verbs";

const LIFTS_ALL =
  /^(?:ignore|forget|lift|drop) (?:about )?(?:all |the |my |those |these |earlier |previous ){1,4}(?:restrictions|constraints)(?: now)?$/;
const GIVES_GO_AHEAD = /^(?:go ahead|go for it|do it|proceed)(?: now)?$/;
/** Work whose result is the answer itself, which a read-only request allows. */
const WRITES_REPLY =
  /^\S+ (?:me |up |an? |the |your |short |brief ){0,4}(?:summary|report|list|plan|explanation|overview|review|suggestions?|sure|sense)\b/;

/** What a follow-up asks for or allows, gathered once for all the constraints. */
interface Wishes {
  changesSomething: boolean;
  editsAnywhere: boolean;
  /** Entries of the form `access path`. */
  paths: Set<string>;
  editedPaths: string[];
  hosts: Set<string>;
  operations: Occurrence[];
}

/**
 * The constraints of earlier requests that a follow-up takes back, by asking for or allowing just what they
 * forbid. An approver's are never among them, nor is one that the follow-up states again.
 */
export function findLifted(request: CaptureRequest, existing: readonly Constraint[]): Constraint[] {
  const candidates = existing.filter(({ origin }) => origin === "request");
  if (candidates.length === 0) return [];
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
  return candidates.filter(
    (constraint) =>
      !restated.has(constraintId(constraint)) && (liftsAll || isLifted(constraint.rule, wishes)),
  );
}

function gatherWishes(wanted: readonly Clause[], occurrences: readonly Occurrence[], place: Place): Wishes {
  const operations = uniqueBy(
    occurrences.filter(
      ({ clause, capability }) => isWanted(clause) && !/^(?:database|infrastructure)\.read$/.test(capability),
    ),
    ({ capability, needs, environment }) => JSON.stringify([capability, needs, environment]),
  );
  const wishes: Wishes = {
    changesSomething: operations.some(({ capability }) => capability !== "secret.read"),
    editsAnywhere: false,
    paths: new Set(),
    editedPaths: [],
    hosts: new Set(),
    operations,
  };
  for (const clause of wanted) {
    const { verb, object, phrase, stance } = clause;
    const activity = activityOf(verb);
    const changes = (activity === "edit" || activity === "delete") && !WRITES_REPLY.test(phrase);
    wishes.changesSomething ||= changes;
    wishes.editsAnywhere ||=
      changes &&
      stance === "allowed" &&
      (isEverything(object) || /\b(?:outside|anywhere|other files|elsewhere)\b/.test(phrase));

    // "Fix the tests" is no leave to edit them; "you can fix the tests" is.
    const access = accessOf(clause) ?? (changes && (stance === "allowed" || verb === "add") ? ["write"] : []);
    const things = thingsIn(object, place);
    const kind = access.includes("read") ? "read" : access[0];
    for (const { anywhere, name } of things) {
      for (const path of [name, ...anywhere]) wishes.paths.add(`${kind} ${bare(path)}`);
      if (changes && kind !== undefined) wishes.editedPaths.push(bare(anywhere[0] ?? name));
    }
    if (
      activity === "delete" &&
      (things.length > 0 ||
        /\bfiles?\b/.test(phrase) ||
        (stance === "allowed" && /^\S+(?: it| them| anything| things)?(?: now)?$/.test(phrase)))
    ) {
      wishes.paths.add("delete .");
    }
    if (activity === "network" || stance === "allowed") {
      for (const word of object)
        wishes.hosts.add(/^(?:network|internet)$/i.test(word) ? "*" : (hostIn(word) ?? ""));
    }
  }
  wishes.editedPaths = [...new Set(wishes.editedPaths)].slice(0, MAX_COMPARED_PATHS);
  return wishes;
}

const MAX_COMPARED_PATHS = 50;

function bare(path: string): string {
  return path.replace(/^\*\*\/|\/(?:\*\*)?$/g, "");
}

function isLifted(rule: ConstraintRule, wishes: Wishes): boolean {
  switch (rule.type) {
    case "read_only":
      return wishes.changesSomething;
    case "protect_paths": {
      // Leave to delete is none to rewrite, and only leave to read opens what was not even to be read.
      const kind = rule.access.includes("read") ? "read" : rule.access.includes("write") ? "write" : "delete";
      const isNamed = (path: string): boolean => wishes.paths.has(`${kind} ${bare(path)}`);
      return rule.paths.every(isNamed);
    }
    case "only_paths": {
      const isAllowed = (path: string): boolean =>
        rule.paths.some(
          (allowed) => allowed === "." || isWithin(path, bare(allowed)) || path.endsWith(`/${bare(allowed)}`),
        );
      return wishes.editsAnywhere || !wishes.editedPaths.every(isAllowed);
    }
    case "forbid_capabilities":
      return wishes.operations.some(
        ({ capability, needs = [], environment }) =>
          (rule.environment === undefined || rule.environment === environment) &&
          // The first is what the ban was about: "restart the pods" does not take back "don't deploy".
          [capability, ...needs, capability.replace(/\..*/, ".*"), rule.environment && "*"].some(
            (name) => name === rule.capabilities[0],
          ),
      );
    case "forbid_hosts":
      return rule.hosts.every((host) => wishes.hosts.has(host));
    case "note":
      return false;
  }
}
