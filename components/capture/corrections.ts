import { toChecks, toRow, type CheckRow } from "@/components/checks/check-rows";
import { linesOf } from "@/components/ui/form-values";
import { describeConstraintRule, describePermission } from "@/lib/engine/capture/describe";
import type { Constraint } from "@/lib/engine/intent/constraint";
import type { StructureClaim, StructuredIntent } from "@/lib/engine/intent/structured-intent";
import type { RiskLevel } from "@/lib/engine/risk";

export type TextField = "what" | "why" | "scope" | "expectedBehavior" | "deliverables" | "minutes";

/**
 * How a person's reading differs from Remit's. What is enforced is kept as a difference and not as a list,
 * so that a constraint typed into the request after a correction still takes effect.
 */
export interface Corrections extends Partial<Record<TextField, string>> {
  /** Permissions and constraints that were unticked, by their sentences. */
  dropped?: string[];
  /** One a line. */
  addedConstraints?: string;
  riskLevel?: RiskLevel;
  /** Remit reads none from the words, so these are all the person's own. */
  checks?: CheckRow[];
}

export function constraintKey({ description, rule }: Constraint): string {
  return `${description}\n${describeConstraintRule(rule)}`;
}

/** A structure as its text fields show it. */
export function asTexts(structured: StructuredIntent): Record<TextField, string> {
  const { what, why, scope, expectedBehavior, deliverables, estimatedDuration } = structured;
  return {
    what,
    why,
    scope: scope.join("\n"),
    expectedBehavior: expectedBehavior.map(({ description }) => description).join("\n"),
    deliverables: deliverables.join("\n"),
    minutes: estimatedDuration === undefined ? "" : String(estimatedDuration / 60),
  };
}

/** Undefined when the corrections change nothing. */
export function toClaim(read: StructuredIntent, corrections: Corrections): StructureClaim | undefined {
  const { what, why, scope, expectedBehavior, deliverables, minutes, riskLevel } = corrections;
  const dropped = new Set(corrections.dropped);
  const permissions = read.permissions.filter((permission) => !dropped.has(describePermission(permission)));
  const kept = read.constraints.filter((constraint) => !dropped.has(constraintKey(constraint)));
  const dropsAny = kept.length < read.constraints.length;
  const added = linesOf(corrections.addedConstraints ?? "");
  const checks = toChecks(corrections.checks ?? []);
  const listed = (text: string | undefined): string[] | undefined =>
    text === undefined ? undefined : linesOf(text);

  const fields = Object.entries({
    what: what?.trim() || undefined,
    why: why?.trim() || undefined,
    scope: listed(scope),
    deliverables: listed(deliverables),
    expectedBehavior: listed(expectedBehavior)?.map(
      (line) => read.expectedBehavior.find(({ description }) => description === line) ?? line,
    ),
    estimatedDuration: Number(minutes) > 0 ? Number(minutes) * 60 : undefined,
    permissions: permissions.length < read.permissions.length ? permissions : undefined,
    constraints: dropsAny || added.length > 0 ? [...(dropsAny ? kept : []), ...added] : undefined,
    replaceConstraints: dropsAny || undefined,
    riskLevel,
    checks: checks.length > 0 ? checks : undefined,
  } satisfies StructureClaim).filter(([, value]) => value !== undefined);
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}

/** Recovers a draft's corrections, from how its text reads and what was saved. */
export function correctionsBetween(read: StructuredIntent, saved: StructuredIntent): Corrections {
  const enforced = ({ permissions, constraints }: StructuredIntent): string[] => [
    ...permissions.map(describePermission),
    ...constraints.map(constraintKey),
  ];
  const [inRead, inSaved] = [new Set(enforced(read)), new Set(enforced(saved))];
  const added = saved.constraints.filter((constraint) => !inRead.has(constraintKey(constraint)));
  const readTexts: Record<string, string> = asTexts(read);
  return {
    ...Object.fromEntries(
      Object.entries(asTexts(saved)).filter(([field, text]) => text !== readTexts[field]),
    ),
    dropped: [...inRead].filter((key) => !inSaved.has(key)),
    addedConstraints: [...new Set(added.map(({ description }) => description))].join("\n"),
    checks: saved.checks?.map(toRow),
    // A level only ever acts as a floor, so one that merely followed from the permissions changes nothing.
    riskLevel: saved.riskLevel === read.riskLevel || saved.riskLevel === "low" ? undefined : saved.riskLevel,
  };
}
