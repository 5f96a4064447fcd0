import { NameSet } from "../policy/matching/name-set";
import type { Environment, Environments } from "./effect";

/** What marks a target as production or staging: words of letters, or else names and globs. */
export interface EnvironmentMarks {
  production: readonly string[];
  staging: readonly string[];
}

export const USUAL_MARKS: EnvironmentMarks = {
  production: ["prod", "production", "prd"],
  staging: ["staging", "stage", "stg", "uat"],
};

const isWord = (mark: string): boolean => /^[a-z]+$/i.test(mark);
const anyWordOf = (marks: readonly string[]): string =>
  marks
    .filter(isWord)
    .toSorted((a, b) => b.length - a.length)
    .join("|")
    .toLowerCase() || "(?!)";

/** A word may be any part of a name. Any other mark must be a whole host, path segment or flag's value. */
function compileMarks(marks: readonly string[]): (name: string, words: string) => boolean {
  const word = new RegExp(`(?:^|[^a-z])(?:${anyWordOf(marks)})(?:db)?(?:[^a-z]|$)`);
  const others = marks.filter((mark) => !isWord(mark));
  const named = others.length > 0 ? new NameSet(others) : undefined;
  return (name, words) =>
    word.test(words) ||
    (named !== undefined && [name, ...name.split(/[=/@:,?&;]/)].some((part) => named.matches(part)));
}

export function compileEnvironments({ production, staging }: EnvironmentMarks): Environments {
  const [isProduction, isStaging] = [compileMarks(production), compileMarks(staging)];
  const beforeProduction = new RegExp(`(?:non|pre)[-_]?(?:${anyWordOf(production)})`, "g");
  return {
    key: JSON.stringify([production, staging]),
    of(names) {
      let found: Environment | undefined;
      for (const name of names) {
        // Prose and queries mention environments without acting on them, and `--stage` only introduces a name.
        if (name === "--stage" || /\s/.test(name)) continue;
        const spelled = name
          .replace(/^--stage=/, "")
          .replace(/([a-z])([A-Z])/g, "$1-$2")
          .toLowerCase();
        const words = spelled.replace(beforeProduction, " ");
        // Analysis hands its own findings on by these names, whatever the marks are.
        if (name === "production" || isProduction(name, words)) return "production";
        if (name === "staging" || words !== spelled || isStaging(name, words)) found = "staging";
      }
      return found;
    },
  };
}

export const USUAL_ENVIRONMENTS: Environments = compileEnvironments(USUAL_MARKS);

export function environmentOf(
  names: Iterable<string>,
  environments: Environments = USUAL_ENVIRONMENTS,
): Environment | undefined {
  return environments.of(names);
}
