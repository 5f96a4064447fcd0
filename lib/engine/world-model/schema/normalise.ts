import { isScalar } from "yaml";
import type { Path } from "../problem";
import type { ParsedYaml } from "../yaml/parse-yaml";
import { documentSchema } from "./document";

export type Members = Record<string, unknown>;

export const isMembers = (value: unknown): value is Members =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const INVARIANT_SYNONYMS = { rule: "description", depends_on: "references" };
const EXCEPTION_SYNONYMS = {
  authority: "approval_authority",
  expiry: "expires",
  expires_at: "expires",
  expires_on: "expires",
};

/** A key with nothing after it counts as absent. */
function respell(members: Members, synonyms: Record<string, string> = {}): Members {
  const usual = (key: string): string => {
    const other = Object.hasOwn(synonyms, key) ? synonyms[key] : undefined;
    return other === undefined || other in members ? key : other;
  };
  return Object.fromEntries(
    Object.entries(members).flatMap(([key, value]) => (value === null ? [] : [[usual(key), value]])),
  );
}

export const respellException = (exception: unknown): unknown =>
  isMembers(exception) ? respell(exception, EXCEPTION_SYNONYMS) : exception;

export function respellInvariant(invariant: unknown): unknown {
  if (!isMembers(invariant)) return invariant;
  const members = respell(invariant, INVARIANT_SYNONYMS);
  if (Array.isArray(members.exceptions)) members.exceptions = members.exceptions.map(respellException);
  return members;
}

/** Such as `security: [{id: INV-029, rule: …}]`. A key that starts with `x-`, `.` or `_` only holds anchors. */
function groupsInvariants([key, value]: [string, unknown]): boolean {
  const isInvariant = (item: unknown): boolean =>
    isMembers(item) &&
    typeof item.id === "string" &&
    (/^INV-/i.test(item.id) || "enforce" in item || "rule" in item);
  const isFree = !Object.hasOwn(documentSchema.shape, key) && !/^(x-|[._])/.test(key);
  return isFree && Array.isArray(value) && value.some(isInvariant);
}

export interface Normalised {
  value: Members;
  /** Where each invariant was written. */
  sources: Path[];
}

/** Brings the shapes in which people write a model to the one that the schema describes. */
export function normalise({ document }: ParsedYaml, written: Members): Normalised {
  const value = respell(written);
  // Unquoted, 1.10 would be read as 1.1.
  const asTyped = (...path: string[]): unknown => {
    const node: unknown = document.getIn(path, true);
    return isScalar(node) && typeof node.value === "number" ? node.source : undefined;
  };
  for (const key of ["version", "schema_version"]) if (key in value) value[key] = asTyped(key) ?? value[key];

  const { invariants: listed = [] } = value;
  if (!Array.isArray(listed)) return { value, sources: [] };
  const invariants = listed.map(respellInvariant);
  const sources: Path[] = listed.map((_item, index) => ["invariants", index]);
  const aliased = new Set<unknown>(listed);
  for (const [section, items] of Object.entries(value).filter(groupsInvariants)) {
    delete value[section];
    for (const [index, item] of (items as unknown[]).entries()) {
      if (aliased.has(item)) continue;
      invariants.push(isMembers(item) ? respellInvariant({ domain: section, ...item }) : item);
      sources.push([section, index]);
    }
  }
  return { value: { ...value, invariants }, sources };
}
