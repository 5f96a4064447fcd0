import type { Place } from "../effects/effect";
import type { Constraint } from "../intent/constraint";
import { findConstraints } from "./find-constraints";
import { findOperations } from "./find-operations";
import { clip } from "./prose";
import { cleanText } from "./reading/clean-text";
import { readRequest } from "./reading/read-request";

/** The constraints of one typed sentence: a note if nothing in it can be enforced, and none if it is blank. */
export function readConstraint(sentence: string, place: Place): Constraint[] {
  const description = clip(cleanText(sentence).replace(/\s+/g, " ").trim());
  if (description === "") return [];
  const reading = readRequest({ rawInput: sentence, source: "text", place });
  const constraints = findConstraints(reading, findOperations(reading));
  if (constraints.every(({ rule }) => rule.type === "note"))
    return [{ description, rule: { type: "note" }, origin: "request" }];
  return constraints.length === 1
    ? constraints.map((constraint) => ({ ...constraint, description }))
    : constraints;
}
