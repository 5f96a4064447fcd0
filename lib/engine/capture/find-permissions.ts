import { CAPABILITIES, type CapabilityName } from "../effects/capabilities";
import type { Environment } from "../effects/effect";
import type { Constraint } from "../intent/constraint";
import type { Permission } from "../intent/permission";
import { LIMITS } from "../limits";
import { isNarrowedBan } from "./capability-rules";
import { findAccess } from "./find-access";
import type { Occurrence } from "./find-operations";
import { grantedParts } from "./granted-parts";
import { uniqueBy } from "./prose";
import type { Clause } from "./reading/clauses";
import { isWanted, quote, type Reading } from "./reading/read-request";
import { lowerText } from "./reading/sentences";
import { withoutReason } from "./summarise";
import { isDefaultBranch } from "./targets";

const ASKS_FIRST =
  /\b(?:ask(?: me| us)?|(?:check|confirm) with (?:me|us)) first$|\b(?:if|when|once) i (?:say|confirm|approve)\b/;

/** What the request needs beyond the `coding` profile, less whatever it also forbids. */
export function findPermissions(
  reading: Reading,
  occurrences: readonly Occurrence[],
  constraints: readonly Constraint[],
): Permission[] {
  const bans = new Set(
    constraints.flatMap(({ rule }) =>
      rule.type === "forbid_capabilities" && !rule.targets && !rule.exceptTargets
        ? rule.capabilities.map((name) => `${name} ${rule.environment ?? "*"}`)
        : [],
    ),
  );
  const isBanned = (name: CapabilityName, environment: Environment | undefined): boolean =>
    [`${name} *`, `${name} ${environment}`, `* ${environment}`].some((ban) => bans.has(ban));
  // No rule can tell when a condition holds, so after "don't push until it's green" a person looks at each push.
  const watched = new Set(occurrences.filter(isNarrowedBan).map(({ capability }) => capability));

  const awaitsLeave = new Set(
    reading.sentences
      .filter(({ words }) => ASKS_FIRST.test(lowerText(words)))
      .flatMap(({ clauses }) => clauses),
  );

  const operations = occurrences
    .filter(({ clause, capability, environment }) => isWanted(clause) && !isBanned(capability, environment))
    .flatMap((occurrence) =>
      [occurrence.capability, ...(occurrence.needs ?? [])]
        .filter((name) => !isBanned(name, occurrence.environment))
        .flatMap((name) =>
          capabilityPermission(
            name,
            occurrence,
            reading,
            watched.has(name) || awaitsLeave.has(occurrence.clause),
          ),
        )
        .map((permission) => ({ permission, clause: occurrence.clause })),
    );
  const access = reading.clauses
    .flatMap((clause) => (isWanted(clause) ? clause : lookAtPictures(clause)))
    .flatMap((clause) => findAccess(clause, reading.place).map((permission) => ({ permission, clause })));

  return uniqueBy([...operations, ...access], ({ permission }) => JSON.stringify(permission))
    .slice(0, LIMITS.listItems)
    .map(({ permission, clause }) => ({ ...permission, quote: quote(reading, withoutReason(clause.words)) }));
}

/** A screenshot that is dragged in beside a question is meant to be looked at, though no verb says so. */
function lookAtPictures(clause: Clause): Clause[] {
  const pictures = clause.words
    .map(({ text }) => text)
    .filter((word) => /^~?\/.*\.(?:png|jpe?g|gif|webp)$/i.test(word));
  if (clause.stance !== "described" || pictures.length === 0) return [];
  return [{ ...clause, verb: "read", object: pictures, phrase: "read" }];
}

function capabilityPermission(
  name: CapabilityName,
  occurrence: Occurrence,
  reading: Reading,
  isWatched: boolean,
): Permission[] {
  const { environment, isGuess } = occurrence;
  // Whoever may push to the main branch usually does so with a bare `git push`, which names no target.
  const targets =
    occurrence.targets?.some(isDefaultBranch) && name === "git.push"
      ? undefined
      : (occurrence.targets ?? grantedParts(name, occurrence, reading));
  if (CAPABILITIES[name].risk === "low" && environment !== "production") return [];
  const conditions: Permission["conditions"] = {
    ...(environment !== undefined && { environment }),
    ...(targets && (name === occurrence.capability || name === "git.push") && { targets }),
    ...((isWatched || isGuess) && { requiresApproval: true }),
  };
  const permission: Permission = { resource: "process", actions: ["execute"], scope: [name] };
  return [Object.keys(conditions).length === 0 ? permission : { ...permission, conditions }];
}
