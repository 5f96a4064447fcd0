import type { Place } from "../../effects/effect";
import { pathIn } from "../names";
import { activityOf } from "../vocabulary/verbs";
import type { Clause } from "./clauses";

const PRONOUN = /^\S+ (?:it|them|that file|those files)(?: yet| though)?$/;

/** Gives their objects to the clauses that leave them to a neighbour. Changes the clauses in place. */
export function resolveReferences(sentences: readonly (readonly Clause[])[], place: Place): void {
  let previous: Clause | undefined;
  for (const clauses of sentences) {
    // "Don't modify or delete the tests": going backwards hands one object down a whole list of verbs.
    for (const [index, clause] of [...clauses.entries()].reverse()) {
      const next = clauses[index + 1];
      const sharesObject = clause.object.length === 0 && next?.stance === clause.stance && next.isListed;
      if (sharesObject && actsOnFiles(clause)) setObject(clause, next.object);
    }
    for (const clause of clauses) {
      // In "there is a stale alias in ~/.zshrc, remove it", the file is not what is to be removed.
      const mayRefer =
        clause.stance === "forbidden" ? actsOnFiles(clause) : activityOf(clause.verb) === "edit";
      if (previous && mayRefer && PRONOUN.test(clause.phrase)) {
        const paths = previous.object.filter((word) => pathIn(word, place) !== undefined);
        if (paths.length === 1) setObject(clause, paths);
      }
      previous = clause;
    }
  }
}

function actsOnFiles({ verb }: Clause): boolean {
  return ["read", "edit", "delete"].includes(activityOf(verb));
}

function setObject(clause: Clause, object: string[]): void {
  clause.object = object;
  clause.phrase = [clause.verb, ...object].join(" ").toLowerCase();
}
