import { RE2JS } from "@bufbuild/re2";
import { LRUCache } from "lru-cache";
import { GuardedPaths } from "../../policy/matching/guarded-paths";
import { NameSet } from "../../policy/matching/name-set";
import { OVERLAP } from "../../policy/matching/overlap";
import { PathSet } from "../../policy/matching/path-set";
import { withoutPlaceholder } from "../placeholders";
import type { SeenEffect } from "./subject";

function remembered<Compiled extends object>(
  compile: (pattern: string) => Compiled,
): (pattern: string) => Compiled {
  const known = new LRUCache<string, Compiled>({
    maxSize: 1_000_000,
    sizeCalculation: (_compiled, pattern) => pattern.length + 20,
    memoMethod: (pattern) => compile(pattern),
  });
  return (pattern) => known.memo(pattern);
}

/** RE2 takes linear time, whatever the pattern. */
export const regexOf = remembered((pattern) => RE2JS.compile(pattern));
export const namesOf = remembered((pattern) => new NameSet([pattern]));
const pathsOf = remembered((pattern) => new GuardedPaths([withoutPlaceholder(pattern)]));
const exactPathsOf = remembered((pattern) => new PathSet([withoutPlaceholder(pattern)]));

export function touchTest(method: "touches" | "mayTouch", pattern: string): (effect: SeenEffect) => boolean {
  const paths = pathsOf(pattern);
  const least = method === "touches" ? OVERLAP.swept : OVERLAP.possible;
  return ({ names, exact, readNarrowly }) =>
    readNarrowly
      ? exact !== undefined && exactPathsOf(pattern).covers(exact.reach, exact.anchors)
      : names.length > 0 && paths.overlap(names) >= least;
}
