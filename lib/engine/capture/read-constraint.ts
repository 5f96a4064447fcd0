import type { Place } from "../effects/effect";
import type { Constraint } from "../intent/constraint";
import { clip } from "./prose";

export function readConstraint(sentence: string, place: Place): Constraint[] {
  void place;
  return [{ description: clip(sentence.trim()), rule: { type: "note" }, origin: "request" }];
}
