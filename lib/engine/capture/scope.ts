import { LIMITS } from "../limits";
import type { Occurrence } from "./find-operations";
import { scopePath } from "./locations";
import { hostIn, pathIn } from "./names";
import { isWanted, type Reading } from "./reading/read-request";
import { thingsIn } from "./things";

/** The paths, hosts, services and environments that the work concerns. What is forbidden is not among them. */
export function findScope({ clauses, place }: Reading, occurrences: readonly Occurrence[]): string[] {
  const named = clauses
    .filter(({ stance }) => stance !== "forbidden")
    .flatMap((clause) => {
      const except = clause.object.findIndex((word) => /^(?:except|excluding)$/i.test(word));
      const object = except === -1 ? clause.object : clause.object.slice(0, except);
      const written = object.flatMap((word) => {
        const path = word === "/" ? undefined : pathIn(word, place);
        return hostIn(word) ?? (path === undefined ? [] : scopePath(path, place));
      });
      return [...written, ...(isWanted(clause) ? thingsIn(object, place).map(({ name }) => name) : [])];
    });
  const operated = occurrences
    .filter(({ clause }) => isWanted(clause))
    .flatMap(({ targets = [], environment }) => [
      ...targets.slice(0, 1),
      ...(environment ? [environment] : []),
    ]);
  const scope = [...new Set([...named, ...operated])].filter((entry) => entry.length <= LIMITS.pathChars);
  return scope.length === 0 ? ["."] : scope.slice(0, LIMITS.listItems);
}
