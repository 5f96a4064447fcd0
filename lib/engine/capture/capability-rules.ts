import type { ConstraintRule } from "../intent/constraint";
import type { Occurrence } from "./find-operations";
import { environmentsIn } from "./names";
import { splitAtException } from "./path-rules";
import type { Clause } from "./reading/clauses";
import { isWanted } from "./reading/read-request";

const NAMES_PART = /\b(?:main|master|develop|trunk|upstream|tags?|other|else)\b/;

/** The rules on operations that each clause sets. */
export function capabilityRules(occurrences: readonly Occurrence[]): Map<Clause, ConstraintRule[]> {
  const wanted = new Set(
    occurrences
      .filter(({ clause }) => isWanted(clause))
      .flatMap(({ capability, needs = [] }) => [capability, ...needs]),
  );
  const rules = new Map<Clause, ConstraintRule[]>();
  for (const occurrence of occurrences) {
    const { clause, capability } = occurrence;
    const rule = isWanted(clause) ? limitOf(occurrence) : banOf(occurrence, wanted.has(capability));
    if (rule) rules.set(clause, [...(rules.get(clause) ?? []), rule]);
  }
  return rules;
}

/** A ban that no rule can express: "don't push tags", "don't deploy until it's green". */
export function isNarrowedBan({ clause, environment, targets, exceptTargets }: Occurrence): boolean {
  if (clause.stance !== "forbidden") return false;
  if (clause.isQualified) return true;
  if (environment !== undefined || exceptTargets || sparesLesserEnvironment(clause)) return false;
  return exceptionOf(clause) !== "" || (!targets && NAMES_PART.test(clause.phrase));
}

function exceptionOf({ object }: Clause): string {
  return splitAtException(object)[1].join(" ").toLowerCase();
}

/** "Don't deploy anywhere except staging". */
function sparesLesserEnvironment(clause: Clause): boolean {
  const spared = environmentsIn(exceptionOf(clause));
  return spared.length > 0 && !spared.includes("production");
}

function banOf(occurrence: Occurrence, isWantedToo: boolean): ConstraintRule {
  const { capability, alsoForbids = [], clause, targets, exceptTargets } = occurrence;
  // Enforced whole, "don't commit to main" would stop every commit.
  const isNeeded =
    isWantedToo ||
    exceptionOf(clause) !== "" ||
    (capability === "git.commit" && NAMES_PART.test(clause.phrase));
  if (isNarrowedBan(occurrence) && isNeeded) return { type: "note" };
  const environment = occurrence.environment ?? (sparesLesserEnvironment(clause) ? "production" : undefined);
  return {
    type: "forbid_capabilities",
    capabilities: [capability, ...alsoForbids],
    ...(environment && { environment }),
    ...(targets && { targets }),
    ...(exceptTargets && { exceptTargets }),
  };
}

/** "Push anywhere except main". The grant itself keeps "push only to my-branch" to that branch. */
function limitOf({ capability, exceptTargets }: Occurrence): ConstraintRule | undefined {
  return exceptTargets && { type: "forbid_capabilities", capabilities: [capability], targets: exceptTargets };
}
