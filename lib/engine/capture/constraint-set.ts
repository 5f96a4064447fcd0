import { createHash } from "node:crypto";
import type { Constraint } from "../intent/constraint";
import { uniqueBy } from "./prose";

/** The same for constraints that enforce the same thing, however they are worded or their lists ordered. */
export function constraintId({ rule, description, origin }: Constraint): string {
  const fields = Object.entries<string | string[] | undefined>(rule)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, value]) => [key, Array.isArray(value) ? [...new Set(value)].sort() : value]);
  const identity = JSON.stringify([fields, rule.type === "note" ? description : null, origin]);
  return createHash("sha256").update(identity).digest("hex").slice(0, 16);
}

/** Both lists without repeats, the existing ones first. */
export function mergeConstraints(
  existing: readonly Constraint[],
  added: readonly Constraint[],
): Constraint[] {
  return uniqueBy([...existing, ...added], constraintId);
}
