import type { Place } from "../effects/effect";
import { mergeChecks } from "../intent/check";
import type { Constraint } from "../intent/constraint";
import type { Behavior, StructureClaim, StructuredIntent } from "../intent/structured-intent";
import { highestRisk, riskExceeds } from "../risk";
import { activityOfSentence } from "./behavior";
import { mergeConstraints } from "./constraint-set";
import { uniqueBy } from "./prose";
import { ratePermissions } from "./rate-permissions";
import { readConstraint } from "./read-constraint";

type Claimed<Field extends "constraints" | "expectedBehavior"> = NonNullable<StructureClaim[Field]>[number];

/**
 * Lays what a caller says about its request over what was captured. A person's fields replace the captured
 * ones, but constraints only on request. An agent's or a model's are unverified: it can add constraints and ask for more, but drop neither and lower no risk.
 */
export function applyClaim(
  captured: StructuredIntent,
  claim: StructureClaim,
  { from, place }: { from: "person" | "agent" | "model"; place: Place },
): StructuredIntent {
  const byPerson = from === "person";
  const constraints = mergeConstraints(
    byPerson && claim.replaceConstraints ? [] : captured.constraints,
    (claim.constraints ?? []).flatMap((constraint) => toConstraints(constraint, place)),
  );
  // A quote is shown as the requester's own words, so an agent cannot supply one.
  const claimed = (claim.permissions ?? []).map(({ quote, ...permission }) =>
    from !== "agent" && quote !== undefined ? { ...permission, quote } : permission,
  );
  const permissions = uniqueBy(
    [...(byPerson && claim.permissions ? [] : captured.permissions), ...claimed],
    ({ resource, actions, scope, conditions }) => JSON.stringify([resource, actions, scope, conditions]),
  );

  const rating = ratePermissions(permissions, place);
  const floor = byPerson ? rating.level : highestRisk([rating.level, captured.riskLevel]);
  const riskLevel = highestRisk([floor, claim.riskLevel ?? "low"]);
  const reasons = riskExceeds(floor, rating.level) ? captured.riskReasons : rating.reasons;
  const raisedBy = from === "agent" ? "The agent" : "The requester";

  // A check is something that Remit runs, so it is never a model's guess.
  const checks =
    from === "model" ? [] : mergeChecks(claim.checks?.map((check) => ({ ...check, origin: from })));
  const deliverables = claim.deliverables ?? captured.deliverables;
  const checked = new Set(checks.flatMap(({ deliverable }) => deliverable ?? []));

  const estimatedDuration = claim.estimatedDuration ?? captured.estimatedDuration;
  return {
    // An approver decides under this headline, so an agent cannot swap it for a milder one.
    what: ((byPerson || riskLevel === "low") && claim.what) || captured.what,
    why: claim.why ?? captured.why,
    scope: claim.scope ?? captured.scope,
    constraints,
    permissions,
    expectedBehavior: claim.expectedBehavior?.map(toBehavior) ?? captured.expectedBehavior,
    deliverables: [...deliverables, ...[...checked].filter((name) => !deliverables.includes(name))],
    ...(checks.length > 0 && { checks }),
    ...(estimatedDuration !== undefined && { estimatedDuration }),
    riskLevel,
    riskReasons: riskLevel === floor ? reasons : [`${raisedBy} rated it ${riskLevel}.`, ...reasons],
    ...(captured.reading && { reading: captured.reading }),
  };
}

function toConstraints(claimed: Claimed<"constraints">, place: Place): Constraint[] {
  if (typeof claimed === "string") return readConstraint(claimed, place);
  const { description, rule } = claimed;
  return rule ? [{ description, rule, origin: "request" }] : readConstraint(description, place);
}

function toBehavior(claimed: Claimed<"expectedBehavior">): Behavior {
  const { description, activity } =
    typeof claimed === "string" ? { description: claimed, activity: undefined } : claimed;
  return { description, activity: activity ?? activityOfSentence(description) };
}
