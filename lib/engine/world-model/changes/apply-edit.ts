import { DAY_MS } from "../../days";
import { inspectDocument } from "../document";
import { didYouMean } from "../nearest";
import { describeErrors, type Path } from "../problem";
import type { WorldModelDocument } from "../schema/document";
import { isMembers, respellException, type Members } from "../schema/normalise";
import { appendItem, appendWithinItem, changeItem, removeItem, stampValues } from "../yaml/edit-yaml";
import { cleanText, parseYaml } from "../yaml/parse-yaml";
import type { Edit } from "./request";

/** The edit cannot be made at all. */
export class EditError extends Error {
  constructor(
    message: string,
    readonly code: "invalid_input" | "not_found" = "invalid_input",
  ) {
    super(message);
  }
}

export interface Occasion {
  /** When the change was proposed, so that making it again gives the same dates. */
  at: Date;
  /** Stands in for a deprecation's own reason. */
  reason?: string | undefined;
  /** Those that waiting changes would add. */
  takenIds?: readonly string[];
}

function required<Value>(value: Value | undefined, name: string): Value {
  if (value === undefined) throw new EditError(`proposed_change.${name} is required.`);
  return value;
}

export const dateAfter = (at: Date, days: number): string =>
  new Date(at.getTime() + days * DAY_MS).toISOString().slice(0, 10);

/** Every exception that comes through a request has an expiry. */
function expiring(given: unknown, { policies }: WorldModelDocument, { at }: Occasion): Members {
  const exception = respellException(typeof given === "string" ? { context: given } : given);
  if (!isMembers(exception)) throw new EditError("An exception must have keys with values.");
  return { ...exception, expires: exception.expires ?? dateAfter(at, policies.memory_write.exception_days) };
}

/** The first id from 100 on that follows every one in the document, and that no waiting change has. */
function nextId(document: WorldModelDocument, prefix: "INV" | "GRANT", { takenIds = [] }: Occasion): string {
  const entries = [...document.invariants, ...document.deprecated, ...document.standing_grants];
  const numberOf = (id: string): number =>
    Number(new RegExp(`^${prefix}-(\\d{1,9})$`, "i").exec(id)?.[1] ?? 0);
  const taken = new Set(takenIds.map(numberOf));
  let number = Math.max(99, ...entries.map(({ id }) => numberOf(id))) + 1;
  while (taken.has(number)) number++;
  return `${prefix}-${number}`;
}

/** The model's text with the edit made, which is yet to be checked. A restore must have become `yaml` by now. */
export function applyEdit(
  base: string,
  { change_type: type, proposed_change: change }: Edit,
  occasion: Occasion,
): string {
  if (type === "replace_model" || type === "restore_snapshot")
    return cleanText(required(change.yaml, "yaml"));
  const reading = inspectDocument(base);
  const { document } = reading;
  if (!document) throw new EditError(`Correct the model first. ${describeErrors(reading.problems)}`);
  const withExpiries = (invariant: Members): Members =>
    Array.isArray(invariant.exceptions)
      ? { ...invariant, exceptions: invariant.exceptions.map((each) => expiring(each, document, occasion)) }
      : invariant;

  if (type === "add_invariant") {
    const invariant = withExpiries(required(change.invariant, "invariant"));
    return appendItem(base, "invariants", { id: nextId(document, "INV", occasion), ...invariant });
  }
  if (type === "add_standing_grant") {
    const grant = required(change.standing_grant, "standing_grant");
    return appendItem(base, "standing_grants", { id: nextId(document, "GRANT", occasion), ...grant });
  }

  const named = required(change.invariant_id ?? change.invariant?.id ?? change.id, "invariant_id");
  const id = typeof named === "string" ? named.trim() : "";
  const index = document.invariants.findIndex((invariant) => invariant.id === id);
  const entry = document.invariants[index];
  if (!entry) {
    const isRetired = document.deprecated.some((former) => former.id === id);
    const hint = isRetired
      ? " It is deprecated."
      : didYouMean(
          id,
          document.invariants.map((each) => each.id),
        );
    throw new EditError(`The model has no invariant ${id.slice(0, 100)}.${hint}`, "not_found");
  }
  const path = reading.sourceOf(index);
  switch (type) {
    case "modify_invariant":
      return changeItem(
        base,
        path,
        asWritten(base, path, withExpiries({ ...required(change.invariant, "invariant"), id })),
      );
    case "add_exception": {
      const listed = change.invariant?.exceptions;
      const given =
        Array.isArray(listed) && listed.length > 0 ? listed : [required(change.exception, "exception")];
      return given.reduce<string>((text, each) => {
        const exception = expiring(each, document, occasion);
        const lacking = ["context", "justification", "approval_authority"].filter((key) => !exception[key]);
        if (lacking.length > 0) throw new EditError(`The exception lacks ${lacking.join(", ")}.`);
        return appendWithinItem(text, path, "exceptions", exception);
      }, base);
    }
    case "delete_invariant": {
      const { reason = occasion.reason, migration, replaced_by } = change;
      const { description } = entry;
      const former = {
        id,
        description,
        reason,
        migration,
        replaced_by,
        deprecated_at: dateAfter(occasion.at, 0),
      };
      return appendItem(removeItem(base, path), "deprecated", former);
    }
  }
}

/** An imported invariant has its description under `rule`, and keeps it there. */
function asWritten(base: string, path: Path, members: Members): Members {
  const { description, ...rest } = members;
  const hasRule = parseYaml(base).document.hasIn([...path, "rule"]);
  return hasRule && description !== undefined ? { ...rest, rule: description } : members;
}

/** 1.9 is followed by 1.10. */
export function nextVersion(version: string): string {
  return version.includes(".") ? version.replace(/\d+$/, (last) => String(Number(last) + 1)) : `${version}.1`;
}

/** Sets the version, and keeps the document's other statements about itself true. */
export function stampModel(yaml: string, version: string, facts: { at: Date; invariants: number }): string {
  const time = facts.at.toISOString().replace(/\.\d+Z$/, "Z");
  return stampValues(yaml, version, [
    [["last_updated"], time],
    [["metadata", "last_updated"], time],
    [["metadata", "version"], version],
    [["metadata", "total_invariants"], facts.invariants],
  ]);
}
